"""Resource addresses, as `moved`, `import` and references spell them."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from ...hcl.syntax.nodes import Expression, GetAttr, Node, Traversal, Variable
from .declarations import Declaration, Declarations, Definition


class Address(Struct, frozen=True):
    module: Declarations
    keyword: str
    type: str
    name: str
    parts: Sequence[Node]  # Those that spell the type and the name.

    @property
    def declaration(self) -> Declaration | None:
        return self.module.find(self.keyword, self.type, self.name)


def address_of(node: Expression, module: Declarations) -> Address | None:
    """The resource that an address names, through any local module calls."""
    if not isinstance(node, Traversal) or not isinstance(node.base, Variable):
        return None
    words = [
        (node.base.name, node.base),
        *((s.name, s) for s in node.steps if isinstance(s, GetAttr)),
    ]
    while words[0][0] == "module":
        if len(words) < 4 or words[1][0] not in module.called:
            return None
        module, words = module.called[words[1][0]], words[2:]
    keyword = words.pop(0)[0] if words[0][0] in ("data", "resource") else "resource"
    if len(words) < 2:
        return None
    return Address(module, keyword, words[0][0], words[1][0], [words[0][1], words[1][1]])


def call_of(node: Expression, module: Declarations) -> Declaration | None:
    """The call that an address such as `module.a.module.b` names."""
    steps = node.steps if isinstance(node, Traversal) else []
    *outer, name = [step.name for step in steps if isinstance(step, GetAttr)][::2] or [""]
    for each in outer:
        if each not in module.called:
            return None
        module = module.called[each]
    return module.find("module", name)


def state_addresses(module: Declarations) -> Iterator[tuple[Definition, str, Address]]:
    """Each `from` and `to` of the module's `moved`, `removed` and `import` blocks."""
    for definition in module.definitions("moved", "removed", "import"):
        for attribute in definition.block.body.attributes():
            if attribute.name in ("from", "to") and (found := address_of(attribute.value, module)):
                yield definition, attribute.name, found
