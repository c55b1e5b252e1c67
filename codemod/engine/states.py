"""Which root each given state belongs to."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import UsageError
from ..workspace.find.folders import Folder, UnitFolder, is_wanted, users_of_needles
from ..workspace.find.scope import GivenPaths

if TYPE_CHECKING:
    from ..terraform.dumps.state import State

# With the real path of its root module or Terragrunt unit. None stands for the only root.
GivenState = tuple[Path | None, "State"]


def states_by_root(
    states: Sequence[GivenState], batches: list[list[Folder]], scope: GivenPaths
) -> dict[Path, list["State"]]:
    by_root: dict[Path, list[State]] = {}
    for root, state in states:
        if root and not scope.contains(str(root)):
            raise UsageError(f"--state: {os.path.relpath(root)} is outside the PATHs; add it")
        if owner := root or _only_root(batches):
            by_root.setdefault(owner, []).append(state)
    return by_root


def _only_root(batches: list[list[Folder]]) -> Path | None:
    """A state describes one root module. Another with the same addresses must not borrow it."""
    folders = [folder for batch in filter(is_wanted, batches) for folder in batch]
    called: set[str | None] = {
        path for f in folders for path in f.sources.values() if path != f.path
    }
    called.update(
        f.runs for f in folders if isinstance(f, UnitFolder) and f.runs not in (None, f.path)
    )
    # A root that only reads another's state holds no cluster.
    users = users_of_needles([replace(folder, reads={}) for folder in folders])
    found = [folder for folder in users if folder.is_scanned and folder.path not in called]
    roots = sorted({f.path for f in found if f.is_named} or {f.path for f in found})
    if len(roots) > 1:
        examples = " and ".join(map(os.path.relpath, roots[:2]))
        raise UsageError(
            f"--state describes one root module, but these paths hold {len(roots)}, such as"
            f" {examples}; name the one that it belongs to, as --state ROOT=FILE"
        )
    return Path(roots[0]) if roots else None
