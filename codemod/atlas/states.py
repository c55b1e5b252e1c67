"""Where a resource stands in the states of the roots that hold it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from ..terraform.config.declarations import Declaration, Declarations

if TYPE_CHECKING:
    from ..terraform.dumps.state import Instance, State


class Route(Struct, frozen=True):
    """The calls that lead from a module that nothing calls down to a given one."""

    top: Declarations
    calls: tuple[Declaration, ...]
    state: "State | None" = None  # The one to look in, if not all of the top's.

    @property
    def prefix(self) -> str:
        """Such as `module.a.module.b.`, to stand before an address."""
        return "".join(f"module.{call.name}." for call in self.calls)

    def instances(self, type: str, name: str) -> list["Instance"]:
        wanted = ("managed", type, name, tuple(call.name for call in self.calls))
        states = [self.state] if self.state else self.top.source.states
        stored = (each for state in states for each in state.instances)
        return [
            each for each in stored if (each.mode, each.type, each.name, each.module_path) == wanted
        ]


def routes_to(module: Declarations, below: tuple[Declaration, ...] = ()) -> Iterator[Route]:
    """A module that is called may also be run by itself."""
    if not module.callers or module.source.has_own_states:
        yield Route(module, below)
    for call in (call for call in module.callers if call not in below):
        yield from routes_to(call.module, (call, *below))


def stored_instances(resource: Declaration) -> list["Instance"]:
    routes = routes_to(resource.module)
    return [each for route in routes for each in route.instances(resource.type, resource.name)]


def module_of(instance: "Instance", root: Declarations) -> Declarations | None:
    """The module that a root's state places an instance in, if the code still calls it."""
    module: Declarations | None = root
    for name in instance.module_path:
        module = module and module.called.get(name)
    return module
