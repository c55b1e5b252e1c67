"""Gives a local to each value that asks for one with `code.named`, where that is safe.

    locals {
      # Why, if the value says.
      orders_regions = reverse(values({ ... }))
    }

A local is always evaluated, and knows no loop, `each`, `count` or `self`. So a value stays where it
is if it needs one of those, or if it can fail and something there keeps it from being evaluated.
Where that is only `count = test ? 1 : 0`, or OpenTofu's `enabled = test`, the local can be
`test ? value : null`. Under `for_each`, a long value that is repeated can be a map, which is read
as `local.name[each.key]`.

A value that stays in an output has its comment there.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, count

from msgspec import Struct

from ...hcl.edit import code
from ...hcl.edit.code import Code, Form, Naming, join, lines
from ...hcl.edit.comments import paragraphs_of
from ...hcl.edit.edits import Editor
from ...hcl.edit.quote import overlapping
from ...hcl.syntax import nodes
from ...hcl.syntax.nodes import Block, Body, Item, Node
from ..config.declarations import Declarations
from ..config.module import SourceFile
from ..values.simplify import choice
from ..values.traits import cannot_fail, free_references
from .instances import EACH, for_instances, instances_of
from .members import Origin

LONG_TEST = 45  # One that is longer gets a name, so that it is not spelled out again.
_SEVERAL_LINES = 90  # A longer value is wrapped wherever it stands.
_ANONYMOUS = ("this", "main", "default", "_")
_HOSTS = ("resource", "data", "module", "output", "locals")


class _Local(Struct):
    value: Code  # With its request around it.
    editor: Editor
    top: Block  # Holds its first use, at this offset.
    offset: int
    uses: int = 0
    is_in_the_way: bool = False  # Its lines would interrupt a text.
    is_output: bool = False  # Its first use is all of an output, which is a name already.
    is_safe: bool = False
    name: str = ""


def as_local(
    value: Code, origin: Origin, what: str, why: str = "", *, only_if_repeated: bool = False
) -> Code | None:
    """A request for a local named after the block, unless it is plain that there can be none.

    The value is made of arguments from `origin`, so it is evaluated whenever they were.
    """
    scope = origin.scope
    if not scope or not scope.owner or not _is_host(scope.file):
        return None
    is_safe = not (scope.owner.may_be_absent or scope.bindings) or cannot_fail(value)
    # A guard or a map around a repeated value pays only if that is long.
    may_wrap = not scope.bindings and (not only_if_repeated or len(value.text) > _SEVERAL_LINES)
    guard = origin.switch if may_wrap and not is_safe else None
    owner, instances = scope.owner, None
    if not _is_independent(value, scope.module) or not (is_safe or guard):
        instances = instances_of(owner) if may_wrap and only_if_repeated else None
        if not instances or not _is_independent(for_instances(value, instances), scope.module):
            return None
    prefix = owner.type.rpartition("_")[2] if owner.name in _ANONYMOUS else owner.name
    if guard and len(guard.text) > LONG_TEST:
        guard = _request(guard, Naming(f"{prefix}_is_enabled", "", 1, True))
    naming = Naming(f"{prefix}_{what}", why, 2 if only_if_repeated else 1, True, guard, instances)
    return _request(value, naming)


def define_locals(editors: Mapping[SourceFile, Editor], modules: Iterable[Declarations]) -> None:
    """To be called once, after the last edit."""
    for module in modules:
        files = [file for file in module.source.files if file in editors]
        hosts = list(filter(_is_host, files))
        # Terraform and OpenTofu would not read the same files, so no file may rely on another.
        is_mixed = any(file.path.suffix == ".tofu" for file in module.source.files)
        taken: set[str] = set()
        for group in [[file] for file in hosts] if is_mixed else [hosts]:
            _Locals(module, taken).define([editors[file] for file in group])


class _Locals:
    def __init__(self, module: Declarations, taken: set[str]) -> None:
        self._module, self._taken = module, taken
        self._found: dict[object, _Local] = {}
        self._outputs: list[tuple[Editor, Block, Code]] = []  # With new code that asks for names.

    def define(self, editors: list[Editor]) -> None:
        for editor in editors:
            editor.revise(partial(self._collected, editor))
        wanted = [each for each in self._found.values() if _is_wanted(each)]
        if not wanted and not self._outputs:
            return
        places: dict[tuple[Editor, Block, Item], list[Code]] = {}
        for local in wanted:
            local.name = self._free_name(_naming(local.value).name)
        for editor in editors:
            editor.revise(lambda _, __, written: self._referring(written))
        self._explain_outputs()
        for local in wanted:
            naming, value = _naming(local.value), self._referring(_inner(local.value))
            if naming.guard:
                value = choice(self._referring(naming.guard), value, code.NULL)
            if naming.instances:
                value = for_instances(value, naming.instances)
            assignment = join(local.name, " = ", value.assignable())
            entry = lines(*([f"# {naming.why}"] if naming.why else []), assignment)
            places.setdefault((local.editor, local.top, _place_of(local)), []).append(entry)
        for (editor, top, item), entries in places.items():
            is_spaced = any(entry.is_multiline for entry in entries)
            written = code.separated("\n\n" if is_spaced else "\n", entries)
            if item is top:
                editor.insert_before(editor.document.body, top, lines("locals {", written, "}\n"))
            else:
                editor.insert_before(top.body, item, join(written, "\n"))

    def _collected(self, editor: Editor, start: int, end: int, written: Code) -> Code:
        requests = list(_requests(written, True))
        top = _at(editor.document.body, start) if requests else None
        if not isinstance(top, Block) or top.name not in _HOSTS:
            return written
        is_reached, is_output = _is_reached(top, start, end), False
        if top.name == "output" and (item := top.body.attribute("value")):
            self._outputs.append((editor, top, written))
            is_value = (start, end) == (item.value.start, item.value.end)
            is_output = is_value and written.bare.form is Form.NAMED
        for value, is_always in requests:
            if _naming(value).instances or _is_independent(value, self._module):
                first = _Local(value, editor, top, start, is_output=is_output)
                local = self._found.setdefault(_key(value), first)
                local.uses += 1
                local.is_in_the_way |= value.is_multiline and _is_in_heredoc(top, start)
                local.is_safe |= (is_reached and is_always) or _naming(value).is_safe
                local.is_safe |= cannot_fail(value)
        return written

    def _explain_outputs(self) -> None:
        reasons = {
            (editor, top): f"# {_naming(request).why}"
            for editor, top, written in self._outputs
            for request, _ in _requests(self._referring(written), True)
            if _naming(request).why
        }
        for (editor, top), why in reasons.items():
            if (item := top.body.attribute("value")) and why not in editor.document.source(top):
                editor.insert_before(top.body, item, join(why))

    def _referring(self, written: Code) -> Code:
        def reference(node: Code) -> Code | None:
            is_request = node.bare.form is Form.NAMED and not _has_own_comments(node)
            local = self._found.get(_key(node.bare)) if is_request else None
            if not local or not local.name:
                return None
            whole = code.variable("local").attr(local.name)
            return whole.index(EACH.attr("key")) if _naming(local.value).instances else whole

        return written.rewritten(reference)

    def _free_name(self, wanted: str) -> str:
        source = self._module.source
        candidates = chain([wanted], (f"{wanted}_{number}" for number in count(2)))

        def is_free(name: str) -> bool:
            is_mentioned = any(name in text for text in source.unparsed)
            return not (name in self._module.locals or name in self._taken or is_mentioned)

        self._taken.add(name := next(filter(is_free, candidates)))
        return name


def _place_of(local: _Local) -> Item:
    """What it goes above: the block that needs it, or in `locals` the paragraph that does.

    In the middle of a paragraph, it would change how the author's lines align.
    """
    body = local.top.body
    item = _at(body, local.offset) if local.top.name == "locals" else None
    for paragraph in paragraphs_of(local.editor.document, body) if item else ():
        items = [entry.node for entry in paragraph if entry.node]
        if item in items:
            return items[0]
    return local.top


def _is_host(file: SourceFile) -> bool:
    return file.path.suffix in (".tf", ".tofu") and not file.is_override


def _is_independent(value: Code, module: Declarations) -> bool:
    return all(_is_declared(names, module) for names in free_references(value))


def _is_declared(names: tuple[object, ...], module: Declarations) -> bool:
    match names:
        case ("var", str(name), *_):
            return bool(module.find("variable", name))
        case ("local", str(name), *_):
            return name in module.locals
        case ("module", str(name), *_):
            return bool(module.find("module", name))
        case ("path" | "terraform", *_):
            return True
        case ("data", str(kind), _, *_) | (str(kind), _, *_):
            # A conversion may have changed the type and the name, but not the provider.
            providers = (each.type.partition("_")[0] for each in module.all("resource", "data"))
            return "_" in kind and kind.partition("_")[0] in providers
    return False


def _request(value: Code, naming: Naming) -> Code:
    named = code.named(value, "")
    return Code(named.pieces, named.precedence, named.form, naming)


def _naming(request: Code) -> Naming:
    assert isinstance(request.name, Naming)
    return request.name


def _inner(request: Code) -> Code:
    (value,) = request.pieces
    assert isinstance(value, Code)
    return value


def _key(request: Code) -> object:
    """Equal requests share a local, unless that would lose a comment."""
    naming = _naming(request)
    return naming.name, naming.guard, naming.instances, _inner(request), *request.comments


def _has_own_comments(node: Code) -> bool:
    return node.comments != node.bare.comments


def _is_wanted(local: _Local) -> bool:
    least_uses = 2 if local.is_output else _naming(local.value).least_uses
    return local.is_safe and (local.is_in_the_way or local.uses >= least_uses)


def _requests(node: Code, is_always: bool) -> Iterator[tuple[Code, bool]]:
    """Innermost first, each with whether it is evaluated whenever `node` is."""
    if not node.operands:
        return
    if node.form is Form.NAMED and (guard := _naming(node).guard):
        yield from _requests(guard, True)
    is_guard = node.form is Form.CALL and node.name in ("try", "can")
    is_lazy = node.form in (Form.CONDITIONAL, Form.FOR) or node.name in ("&&", "||")
    for position, operand in enumerate(node.operands):
        is_skippable = is_guard or (is_lazy and position > 0)
        yield from _requests(operand, is_always and not is_skippable)
    if node.form is Form.NAMED:
        yield node, is_always


def _at(body: Body, offset: int) -> Item | None:
    found = overlapping(body, offset, offset + 1)
    return next((item for item in found if isinstance(item, Item)), None)


def _is_in_heredoc(node: Node, offset: int) -> bool:
    if isinstance(node, nodes.Template) and node.heredoc:
        return True
    return any(_is_in_heredoc(child, offset) for child in overlapping(node, offset, offset + 1))


def _is_reached(top: Block, start: int, end: int) -> bool:
    """Whether Terraform evaluates this span of a block in every plan, and minds its errors."""
    loop = top.body.attribute("count") or top.body.attribute("for_each")
    if top.name != "locals" and loop and not loop.start <= start < loop.end:
        return False
    if any(lifecycle.body.attribute("enabled") for lifecycle in top.body.blocks("lifecycle")):
        return False
    node: Node = top

    def holds(node: Node) -> bool:
        return node.start <= start and end <= node.end

    while (child := next(filter(holds, node.children()), None)) and (child.start, child.end) != (
        start,
        end,
    ):
        match node := child:
            case Block(name="content" | "provisioner" | "connection" | "lifecycle"):
                return False
            case nodes.Call(name="try" | "can") | nodes.Operation(operators=["&&" | "||", *_]):
                return False
            case nodes.Conditional() | nodes.For() | nodes.IfDirective() | nodes.ForDirective():
                if not holds(node.children()[0]):
                    return False
    return True
