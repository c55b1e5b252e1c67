"""Changes to outputs, and to resources that are not clusters."""

from collections.abc import Collection
from itertools import accumulate
from typing import Any

from msgspec import Struct

from ...findings import Finding, Location
from ...terraform.dumps.plan import ResourceChange, Transition
from ...terraform.dumps.values import Pending, ValuePath, changed_paths, listed, value_at
from ..findings import ACCEPTED, OTHER_CHANGED, OUTPUT_CHANGED
from ..secrets import Secrets

VERBS = {
    ("create",): "is created",
    ("update",): "is updated",
    ("delete",): "is destroyed",
    ("delete", "create"): "is replaced",
    ("create", "delete"): "is replaced",
    ("forget", "create"): "is replaced",
    ("create", "forget"): "is replaced",
}
_ROOM = 200  # For the values in one message.
_STATE_ONLY = ("timeouts", "delete_on_create_timeout")


class OtherChange(Struct, frozen=True, eq=False):
    address: str  # An output's is `output.NAME`.
    change: Transition
    location: Location

    @property
    def values(self) -> list[tuple[Any, Any]]:
        """Each that differs, before and after. Empty unless it is an update."""
        before, after = self.change.before, self.change.after
        paths = changed_paths(before, after) if self.change.actions == ("update",) else ()
        return [(value_at(before, path), value_at(after, path)) for path in paths]

    def is_named(self, address: str) -> bool:
        """By its own address, that of its block, or that of a module around it."""
        is_around = self.address.startswith((f"{address}.", f"{address}[")) and "." in address
        return is_around or self.address in (address, f"output.{address}")

    def follows(self, causes: Collection[str]) -> bool:
        """Whether each value is unknown, or changes as one of a cluster does."""
        values = self.values
        return bool(values) and all(v[1] is Pending.UNKNOWN or repr(v) in causes for v in values)

    def finding(self, secrets: Secrets, *, is_accepted: bool, cause: str | None) -> Finding:
        actions = self.change.actions
        if isinstance(self.change, ResourceChange):
            kind, subject = OTHER_CHANGED, f"{self.address} {VERBS[actions]}"
        else:
            verb = "is removed" if actions == ("delete",) else "changes"
            kind, subject = (
                OUTPUT_CHANGED,
                f"Output `{self.address.removeprefix('output.')}` {verb}",
            )
        message = " ".join(filter(None, [f"{subject}{details(self.change, secrets)}.", cause]))
        return (ACCEPTED if is_accepted else kind).at(self.location, message)


def only_records(change: ResourceChange) -> bool:
    """Whether an imported Atlas object is updated only for what an import cannot restore."""
    paths = list(changed_paths(change.before, change.after))
    is_import = change.importing and change.type.startswith("mongodbatlas_")
    is_update = is_import and change.actions == ("update",) and not change.has_unknowns
    return is_update and bool(paths) and all(path and path[0] in _STATE_ONLY for path in paths)


def details(change: Transition, secrets: Secrets) -> str:
    """The first differences, with known values before those that only follow from them."""
    if change.actions in (("create",), ("delete",)):
        return ""
    secrets = secrets.within(change)
    forcing = change.replace_paths if isinstance(change, ResourceChange) else []

    def rank(path: ValuePath) -> tuple[bool, bool]:
        is_forcing = any(path[: len(each)] == each for each in forcing)
        return not is_forcing, value_at(change.after, path) is Pending.UNKNOWN

    changed = sorted(changed_paths(change.before, change.after), key=rank)
    shown = [
        secrets.show_change(path, value_at(change.before, path), value_at(change.after, path))
        for path in dict.fromkeys(map(secrets.public_part, changed))
    ]
    fitting = sum(length <= _ROOM for length in accumulate(map(len, shown)))
    return f": {listed(shown, max(fitting, 1), '; ')}" if shown else ""
