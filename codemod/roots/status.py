"""Where each root stands in the migration."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from ..atlas.cluster.schema import ADVANCED, LEGACY
from ..atlas.findings import HELD_BACK
from ..findings import Finding, Severity
from ..needle import NEEDLE
from ..result import Result
from ..terraform.config.addresses import state_addresses
from ..terraform.config.declarations import Declarations, Definition
from ..terraform.dumps.plan import members, value_at
from ..terraform.dumps.state import Instance, State
from .find import CLUSTER_TYPES, Root
from .findings import HANDOVER_DONE

_HANDOVERS = {("moved", "from", LEGACY), ("removed", "from", LEGACY), ("import", "to", ADVANCED)}


class Stage(StrEnum):
    ON_1 = "on-1.x"
    BLOCKED = "blocked"
    REWRITTEN = "rewritten"
    APPLIED = "applied"
    UNKNOWN = "unknown"  # Its state could not be read.


@dataclass(frozen=True)
class Standing:
    root: Root
    stage: Stage
    clusters: int  # In its states, or else as it declares them.
    states: Sequence[State]
    obstacles: tuple[Finding, ...]


class Handover(NamedTuple):
    """A `moved`, `removed` or `import` block that takes a cluster to its new type."""

    definition: Definition
    waiting: list[Root]  # Those that run it, and are not known to have applied it.
    is_in_library: bool


def standing(root: Root, states: Sequence[State] | None, rewrite: Result, target: int) -> Standing:
    """`rewrite` is what a rewrite would do now. `states` is None if they could not be read."""
    clusters = [each for state in states or () for each in state.instances if _is_cluster(each)]
    obstacles = _obstacles(root, rewrite.findings)
    if obstacles:
        stage = Stage.BLOCKED
    elif not is_rewritten(root, rewrite):
        stage = Stage.ON_1
    elif states is None:
        stage = Stage.UNKNOWN
    elif (
        any(state.instances for state in states)
        and not any(_is_waiting(each, root, target) for each in clusters)
        and not _awaits_handover(root, states)
    ):
        stage = Stage.APPLIED
    else:
        stage = Stage.REWRITTEN
    count = len(clusters) if states else _declared_clusters(root.code[0], root)
    return Standing(root, stage, count, states or (), obstacles)


def is_rewritten(root: Root, rewrite: Result) -> bool:
    is_pending = any(_runs(root, file.path) for file in rewrite.files)
    return not is_pending and not _obstacles(root, rewrite.findings)


def handovers(standings: Sequence[Standing]) -> list[Handover]:
    runners: dict[Declarations, list[Standing]] = {}
    for each in standings:
        for module in each.root.code:
            runners.setdefault(module, []).append(each)
    return [
        Handover(
            definition,
            [each.root for each in running if each.stage is not Stage.APPLIED],
            bool(module.callers or module.source.units) and module.has_unseen_callers,
        )
        for module, running in runners.items()
        for definition, role, address in state_addresses(module)
        if (definition.block.name, role, address.type) in _HANDOVERS
    ]


def finished_handovers(standings: Sequence[Standing]) -> Iterator[Finding]:
    for definition, waiting, is_in_library in handovers(standings):
        if not waiting and not is_in_library:
            name = definition.block.name
            message = f"this `{name}` block can go: every state that was read has applied it"
            yield HANDOVER_DONE.at(definition.location, message)


def _obstacles(root: Root, findings: list[Finding]) -> tuple[Finding, ...]:
    """The errors in its own code, or in that of another root which holds this one back."""
    errors = [each for each in findings if each.severity is Severity.ERROR]
    in_group = [each for each in errors if _folder_of(each) in root.group]
    is_held_back = any(each.kind == HELD_BACK or each.kind.fatal for each in in_group)
    own = [each for each in errors if _runs(root, each.location.path)]
    found = dict.fromkeys(own + in_group if is_held_back else own)
    return tuple(sorted(found, key=lambda each: each.kind == HELD_BACK))  # The causes first.


def _declared_clusters(
    module: Declarations, root: Root, above: tuple[Declarations, ...] = ()
) -> int:
    """Each call counts, but `count` and `for_each` do not."""
    called = [*module.called.values(), *(m for m in root.code if m.source is module.source.runs)]
    inner = (_declared_clusters(m, root, (*above, module)) for m in called if m not in above)
    return sum(each.type in CLUSTER_TYPES for each in module.all("resource")) + sum(inner)


def _folder_of(finding: Finding) -> Path:
    path = finding.location.path
    return path if path.is_dir() else path.parent


def _runs(root: Root, path: Path) -> bool:
    """A generated file stands in the Terragrunt file that it comes from."""
    return any(
        path == module.source.folder
        or any(file.locate_span(0, 0).path == path for file in module.source.files)
        for module in root.code
    )


def _is_cluster(instance: Instance) -> bool:
    return instance.mode == "managed" and instance.type in CLUSTER_TYPES


def _awaits_handover(root: Root, states: Sequence[State]) -> bool:
    """Whether a state holds what a `removed` block forgets, or lacks what must be imported."""
    managed = (each for state in states for each in state.instances if each.mode == "managed")
    stored = {(each.type, each.name) for each in managed}
    for module in root.code:
        for definition, _, address in state_addresses(module):
            block, is_stored = definition.block, (address.type, address.name) in stored
            if not address.type.startswith(NEEDLE):
                continue
            if block.name == "removed" and is_stored:
                return True
            # A loop may be empty in this environment.
            if block.name == "import" and not is_stored and not block.body.attribute("for_each"):
                return True
    return False


def _is_waiting(cluster: Instance, root: Root, target: int) -> bool:
    """Whether the state still has this cluster in the form that the code has left behind."""
    if cluster.type == LEGACY:
        return not any(module.find("resource", LEGACY, cluster.name) for module in root.code)
    for _, shard in members(value_at(cluster.attributes, ("replication_specs",))):
        count = value_at(shard, ("num_shards",))
        hardware = value_at(shard, ("region_configs", 0, "electable_specs"))
        if (isinstance(count, int) and count > 1) or (target == 2 and isinstance(hardware, list)):
            return True
    return False
