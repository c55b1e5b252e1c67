"""What the states say about the clusters that a resource block stands for."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from ...terraform.config.declarations import Declaration, Declarations
from .schema import ADVANCED, LEGACY
from .snapshot.model import Snapshot
from .snapshot.read import read_snapshot

if TYPE_CHECKING:
    from ...terraform.dumps.state import Instance
from ...terraform.config.variable_files import loaded_by_themselves


class Live(Struct, frozen=True):
    """One state is not all environments, so it adds to the evidence and rules nothing out."""

    clusters: Sequence[Snapshot] = ()
    keys: Sequence[int | str | None] = ()  # The instance key of each.
    state_count: int = 0
    is_everywhere: bool = False  # It has clusters, and every environment that is seen has a state.


class States:
    """The clusters in all the states of a group of modules."""

    def __init__(self, modules: Sequence[Declarations]) -> None:
        self._instances: dict[tuple[Declarations, str, str], list[Instance]] = {}
        self._has_states = any(module.source.states for module in modules)
        for root in modules:
            for instance in (each for state in root.source.states for each in state.instances):
                is_cluster = instance.mode == "managed" and instance.type in (LEGACY, ADVANCED)
                if is_cluster and (module := _called(root, instance.module_path)):
                    key = module, instance.type, instance.name
                    self._instances.setdefault(key, []).append(instance)

    def of(self, resource: Declaration, name: str | None) -> Live:
        """A state whose cluster has another name belongs to another root module."""
        if not self._has_states:
            return Live()
        instances = self._instances.get((resource.module, resource.type, resource.name), [])
        if resource.type == LEGACY and not resource.module.find(
            "resource", ADVANCED, resource.name
        ):
            # A root that went ahead with `--only` has applied the move already.
            moved = self._instances.get((resource.module, ADVANCED, resource.name), [])
            instances = instances + moved
        instances = [each for each in instances if name in (None, each.attributes.get("name"))]
        clusters = [read_snapshot(each.type, each.attributes) for each in instances]
        above = list(with_callers(resource.module))
        is_everywhere = bool(clusters) and all(map(has_every_state, above))
        state_count = sum(len(module.source.states) for module in above)
        return Live(clusters, [each.key for each in instances], state_count, is_everywhere)


def _called(root: Declarations, calls: Sequence[str]) -> Declarations | None:
    module: Declarations | None = root
    for name in calls:
        module = module and module.called.get(name)
    return module


def with_callers(module: Declarations) -> Iterator[Declarations]:
    seen, pending = {module}, [module]
    while pending:
        yield (found := pending.pop())
        callers = {call.module for call in found.callers} - seen
        seen |= callers
        pending += callers


def has_every_state(module: Declarations) -> bool:
    """Whether a root has a state for each environment that its files show."""
    source = module.source
    if module.has_unseen_callers or (module.callers and not source.has_own_states):
        return not module.has_unseen_callers
    automatic = loaded_by_themselves(source.tfvars, source.folder, *source.units)
    var_files = len(source.tfvars) - len(automatic)
    texts = [*(file.document.text for file in source.files), *source.unparsed]
    has_workspaces = any("terraform.workspace" in text for text in texts)
    has_workspaces &= not any(state.workspace for state in source.states)
    return len(source.states) >= max(var_files, len(source.units), 2 if has_workspaces else 1)
