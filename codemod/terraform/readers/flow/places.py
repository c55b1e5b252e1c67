"""Every argument of a module that may hold a reference, and what it does with one."""

from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto

from msgspec import Struct
from msgspec.structs import replace

from ....hcl.syntax.nodes import Attribute, Block, Body, Index, Item, Tuple
from ...config.declarations import Declaration, Declarations
from ...config.literals import literal_string
from ...config.module import SourceFile
from ...config.scope import Binding, Scope

_REFERENCES = ("depends_on", "expect_failures", "replace_triggered_by")
_NOT_EXPRESSIONS = {
    ("resource", "lifecycle", "ignore_changes"),
    ("variable", "type"),
    ("output", "type"),
    ("resource", "provider"),
    ("data", "provider"),
    ("module", "providers"),
}
_HISTORY = {("moved", "from"), ("moved", "to"), ("removed", "from")}
_ADDRESSES = {
    ("import", "to"),
    *((f"override_{keyword}", "target") for keyword in ("data", "module", "resource")),
}


class Role(Enum):
    VALUE = auto()
    REFERENCES = auto()  # A list of bare references, as in `depends_on`.
    ADDRESS = auto()
    CONSTANT = auto()  # It takes no reference, as in a `terraform` block.


class Assignment(Struct, frozen=True):
    attribute: Attribute
    scope: Scope
    path: tuple[str, ...]  # The types of the blocks around it, then its own name.
    role: Role

    @property
    def variable(self) -> Declaration | None:
        """The variable that this argument sets, in a call of a scanned module."""
        call = self.scope.owner if self.path[0] == "module" else None
        callee = self.scope.module.called.get(call.name) if call else None
        return callee.find("variable", self.attribute.name) if callee else None

    @property
    def keys(self) -> list[Index]:
        """Its index steps. In an address such as `a.b[each.key]`, only those are evaluated."""
        return [node for node in self.attribute.value.walk() if isinstance(node, Index)]


def has_unseen_readers(module: Declarations) -> bool:
    """Whether its outputs go into a state, or to a caller that this run does not see or edit."""
    has_state = not module.callers or module.source.has_own_states
    files = (each.file for call in module.callers for each in call.definitions)
    has_others = module.has_unseen_callers or bool(module.remote_callers)
    return has_state or has_others or any(file.frozen for file in files)


def places(
    module: Declarations, may_hold: Callable[[SourceFile, Block], bool] = lambda *_: True
) -> Iterator[Assignment]:
    owners = {each.block: owner for owner in module.all() for each in owner.definitions}
    for file in module.source.files:
        followed = set()
        blocks = [
            block
            for block in file.document.body.blocks()
            # A test or an override can read a value that its own text does not name.
            if file.is_test or _is_merged(owners.get(block)) or may_hold(file, block)
        ]
        for block in blocks:
            for place in _in_block(block, Scope(module, file), owners):
                followed.add(place.attribute)
                if place.path not in _HISTORY:
                    yield place
        # In a Terragrunt file, `inputs` and the hooks of the `terraform` block are values too.
        role = Role.VALUE if module.source.is_terragrunt else Role.CONSTANT
        for attribute in _attributes([*blocks, *file.document.body.attributes()]):
            if attribute not in followed:
                yield Assignment(attribute, Scope(module, file), (attribute.name,), role)


def module_under_test(run: Block, module: Declarations) -> Declarations:
    for block in run.body.blocks("module"):
        if source := block.body.attribute("source"):
            other = module.by_source.get(literal_string(source.value) or "")
            return other or Declarations(replace(module.source, files=[]))
    return module


def _in_block(block: Block, scope: Scope, owners: dict[Block, Declaration]) -> Iterator[Assignment]:
    if block.name == "terraform":
        return
    body, scope = block.body, replace(scope, owner=owners.get(block))
    if not scope.owner and (loop := body.attribute("for_each")):  # As in an `import` block.
        scope = replace(scope, bindings={"each": Binding("iterator", loop.value, scope)})
    if block.name == "check":
        for data in body.blocks("data"):
            yield from _in_block(data, scope, owners)
        body = Body(body.start, body.end, [item for item in body.items if item.name != "data"])
    elif block.name == "run":
        scope = replace(scope, module=module_under_test(block, scope.module))
    for attribute, inner, around in scope.attributes(body):
        path = (block.name, *around, attribute.name)
        if path[-2:] in _ADDRESSES:
            yield Assignment(attribute, inner, path, Role.ADDRESS)
        elif attribute.name in _REFERENCES and isinstance(attribute.value, Tuple):
            yield Assignment(attribute, inner, path, Role.REFERENCES)
        else:
            role = Role.CONSTANT if path in _NOT_EXPRESSIONS else Role.VALUE
            yield Assignment(attribute, inner, path, role)


def _is_merged(owner: Declaration | None) -> bool:
    return owner is not None and len(owner.definitions) > 1


def _attributes(items: Iterable[Item]) -> Iterator[Attribute]:
    for item in items:
        yield from _attributes(item.body.items) if isinstance(item, Block) else [item]
