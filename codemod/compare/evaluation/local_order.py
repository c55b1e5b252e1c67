"""Which locals each local reads, so that a long chain needs no deep recursion."""

from collections.abc import Iterator

from msgspec import Struct

from ...hcl.syntax import nodes
from ...terraform.config.declarations import Declarations
from ...terraform.config.literals import step_key

_NAMESPACES = {"var", "module", "data", "terraform"}


class Reads(Struct, frozen=True):
    locals: list[str]
    others: bool  # Whether it reads anything that may differ between two trials.


class LocalOrder:
    def __init__(self, module: Declarations) -> None:
        self._module = module
        self._reads: dict[str, Reads] = {}

    def reads(self, name: str) -> Reads:
        if name not in self._reads:
            found, roots, bound = [], set(), {"local", "path", None}
            for node in self._module.locals[name][-1][1].walk():
                match node:
                    case nodes.Traversal(base=nodes.Variable(name="local"), steps=[step, *_]):
                        found.append(str(step_key(step)))
                    case nodes.Variable():
                        roots.add(node.name)
                    case nodes.For() | nodes.ForDirective():
                        bound |= {node.key_name, node.value_name} - _NAMESPACES
            self._reads[name] = Reads(list(dict.fromkeys(found)), not roots <= bound)
        return self._reads[name]

    def needed_by(self, name: str, seen: set[str]) -> Iterator[str]:
        """Each after those that it reads. What is in `seen` is left out, and the rest is added."""
        seen.add(name)
        path = [(name, iter(self.reads(name).locals))]
        while path:
            following = next(path[-1][1], None)
            if following is None:
                done, _ = path.pop()
                yield from [done] if path else []
            elif following not in seen and following in self._module.locals:
                seen.add(following)
                path.append((following, iter(self.reads(following).locals)))
