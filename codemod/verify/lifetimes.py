"""Clusters that a plan destroys, replaces, creates or forgets, and the likely cause."""

from collections.abc import Callable

from ..findings import Kind
from ..terraform.dumps.plan import Plan, ResourceChange
from ..terraform.dumps.values import changed_paths, value_at
from .clusters import identity, is_cluster
from .findings import CREATES, DESTROYS, FORGET, FORGETS, REPLACES
from .secrets import Secrets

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
        self._plan = plan
        self._secrets = secrets
        self._clusters = [change for change in plan.resources if is_cluster(change)]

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
                if heir := self._twin(change, _stays):
                    return FORGET, f"{address} is forgotten, and {heir.address} takes over."
                return FORGETS, f"{address} would keep running, unmanaged by Terraform."
        return None

    def is_explained(self, change: ResourceChange) -> bool:
        """Whether it is created in place of a destroyed cluster, whose finding names it."""
        old = self._twin(change, _is_deleted) if _is_created(change) else None
        return old is not None and not old.deposed and self.successor(old) is change

    def successor(self, change: ResourceChange) -> ResourceChange | None:
        """What the configuration now declares in place of a cluster that leaves the state."""
        return self._twin(change, _stays) or self._twin(change, _is_created)

    def _deleted(self, change: ResourceChange) -> str:
        if change.deposed:
            return "It is a deposed object, left by a replacement that did not finish"
        if heir := self._twin(change, _stays):
            return (
                f"{heir.address} is the same cluster, so this address must only be forgotten: add "
                "a `removed` block for it with `lifecycle { destroy = false }`"
            )
        if heir := self._twin(change, _is_created):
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
        if old := self._twin(change, _is_deleted):
            return f"It stands in for {old.address}, which is destroyed"
        if old := self._twin(change, lambda other: other.actions == ("forget",)):
            return (
                f"{old.address} is forgotten, but no `import` block brings the cluster here. "
                "Terraform may ignore one that is not in the root module"
            )
        if any(gone.address == change.address and not gone.after for gone in self._plan.drift):
            return "The state has it, but Atlas no longer does"
        return "The state does not have it"

    def _twin(
        self, change: ResourceChange, test: Callable[[ResourceChange], bool]
    ) -> ResourceChange | None:
        """The same cluster at another address."""
        others = [other for other in self._clusters if other is not change and test(other)]
        wanted = identity(change.before or change.after)
        for other in others:
            if wanted and identity(other.before or other.after) == wanted:
                return other
        # A resemblance can explain a loss, but never excuse one.
        guesses = (other for other in others if not _stays(other) and _resembles(change, other))
        return next(guesses, None)


def _stays(change: ResourceChange) -> bool:
    return change.actions in (("no-op",), ("update",))


def _is_created(change: ResourceChange) -> bool:
    return change.actions == ("create",)


def _is_deleted(change: ResourceChange) -> bool:
    return change.actions == ("delete",)


def _resembles(one: ResourceChange, other: ResourceChange) -> bool:
    names = [value_at(change.before or change.after, ("name",)) for change in (one, other)]
    places = [change.address.replace(change.type, "") for change in (one, other)]
    return places[0] == places[1] or (isinstance(names[0], str) and names[0] == names[1])
