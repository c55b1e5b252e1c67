"""Clusters that a plan destroys, replaces, creates or forgets, and the likely cause."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from ...findings import Kind
from ...terraform.dumps.plan import Plan, ResourceChange
from ...terraform.dumps.values import changed_paths, value_at
from ..cluster.types import KEPT, SERVERLESS, is_cluster
from ..findings import CREATES, DESTROYS, FORGET, FORGETS, MANAGES_TWICE, REPLACES
from ..secrets import Secrets

_CREATED, _DELETED, _FORGOTTEN = ([(action,)] for action in ("create", "delete", "forget"))
_REASONS = {
    "delete_because_no_resource_config": "Its resource block is gone, and no `moved` block says "
    "where it went. If a `removed` block names it, that needs `lifecycle { destroy = false }`",
    "delete_because_no_module": "Its module call is gone or has another key, and no `moved` "
    "block says where it went",
    "delete_because_no_move_target": "A `moved` block leads to an address that no resource has",
    "delete_because_wrong_repetition": "`count` or `for_each` was added, removed or swapped "
    "without a `moved` block for this instance",
    "delete_because_count_index": "`count` no longer reaches its index",
    "delete_because_each_key": "`for_each` no longer has its key",
    "replace_because_tainted": "It is tainted: if it is sound, run `terraform untaint`",
    "replace_by_request": "The plan was made with `-replace`",
    "replace_by_triggers": "Something in its `replace_triggered_by` changes",
}


class Lifetimes:
    def __init__(self, plan: Plan, secrets: Secrets) -> None:
        self._secrets = secrets
        self._gone = {each.address for each in plan.drift if not each.after}
        self._alike: dict[Hashable, list[ResourceChange]] = defaultdict(list)
        for change in filter(is_cluster, plan.resources):
            for likeness in (_identity(change), *_resemblances(change)):
                self._alike[likeness, change.actions].append(change)

    def judge(self, change: ResourceChange) -> tuple[Kind, str] | None:
        """None for a cluster that is kept, or for actions that are not known."""
        address = change.address
        match change.actions:
            case ("delete",):
                return DESTROYS, f"DESTROYS {address} and its data. {self._deleted(change)}."
            case ("delete" | "forget", "create") | ("create", "delete" | "forget"):
                message = f"REPLACES {address} with an empty cluster. {self._replaced(change)}."
                return REPLACES, message
            case ("create",):
                return CREATES, f"{address} would be created. {self._created(change)}."
            case ("forget",):
                if heir := self._twin(change, KEPT):
                    return FORGET, f"{address} is forgotten, and {heir.address} takes over."
                return FORGETS, f"{address} would keep running, unmanaged by Terraform."
        if change.importing and (other := self._twin(change, KEPT)):
            return MANAGES_TWICE, f"{address} is imported, but {other.address} is the same cluster."
        return None

    def predecessor(self, change: ResourceChange) -> ResourceChange | None:
        """The address that is forgotten while this one imports the same cluster."""
        return self._twin(change, _FORGOTTEN)

    def is_explained(self, change: ResourceChange) -> bool:
        """Whether it is created in place of a destroyed cluster, whose finding names it."""
        old = self._twin(change, _DELETED) if change.actions in _CREATED else None
        return old is not None and not old.deposed and self.successor(old) is change

    def successor(self, change: ResourceChange) -> ResourceChange | None:
        """What the configuration now declares in place of a cluster that leaves the state."""
        return self._twin(change, KEPT) or self._twin(change, _CREATED)

    def _deleted(self, change: ResourceChange) -> str:
        if change.deposed:
            return "It is a deposed object, left by a replacement that did not finish"
        if heir := self._twin(change, KEPT):
            return (
                f"{heir.address} is the same cluster, so this address must only be forgotten: add "
                "a `removed` block for it with `lifecycle { destroy = false }`"
            )
        if heir := self._twin(change, _CREATED):
            if change.type == SERVERLESS:
                return (
                    f"{heir.address} is created in its place. A serverless instance cannot be "
                    "moved, so it needs a `removed` block, and its successor an `import` block"
                )
            if change.previous_address:
                return f"Its `moved` block leads here, but should lead to {heir.address}"
            return (
                f"{heir.address} is created in its place, so a `moved` block is missing: add one "
                f"with `from = {change.address}` and `to = {heir.address}` to the root module"
            )
        return _REASONS.get(
            change.reason, "A `moved` block is missing, or the plan was made with `-destroy`"
        )

    def _replaced(self, change: ResourceChange) -> str:
        if change.reason in _REASONS:
            return _REASONS[change.reason]
        secrets = self._secrets.within(change)
        changed = changed_paths(change.before, change.after)
        paths = change.replace_paths or [p for p in changed if p in (("name",), ("project_id",))]
        culprits = [
            secrets.show_change(path, value_at(change.before, path), value_at(change.after, path))
            for path in paths
        ]
        if not culprits:
            return "The plan gives no reason"
        return f"This cannot change in place, so restore the old value: {'; '.join(culprits)}"

    def _created(self, change: ResourceChange) -> str:
        if old := self._twin(change, _DELETED):
            return f"It stands in for {old.address}, which is destroyed"
        if old := self._twin(change, _FORGOTTEN):
            return (
                f"{old.address} is forgotten, but no `import` block brings the cluster here. "
                "Terraform may ignore one that is not in the root module"
            )
        if change.address in self._gone:
            return "The state has it, but Atlas no longer does"
        return "The state does not have it"

    def _twin(
        self, change: ResourceChange, actions: Sequence[tuple[str, ...]]
    ) -> ResourceChange | None:
        """The same cluster at another address, with one of these lists of actions."""
        # A resemblance can explain a loss, but never excuse one.
        guesses = () if actions is KEPT else _resemblances(change)
        for likeness in filter(None, (_identity(change), *guesses)):
            others = (other for each in actions for other in self._alike.get((likeness, each), ()))
            if found := next((other for other in others if other is not change), None):
                return found
        return None


def _identity(change: ResourceChange) -> Hashable | None:
    """What names a cluster in Atlas, whatever its address."""
    names = tuple(value_at(change.before or change.after, (n,)) for n in ("project_id", "name"))
    return names if all(isinstance(name, str) for name in names) else None


def _resemblances(change: ResourceChange) -> list[Hashable]:
    name = value_at(change.before or change.after, ("name",))
    return [change.address.replace(change.type, ""), *([(name,)] if isinstance(name, str) else [])]
