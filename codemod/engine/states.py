"""Which root each given state belongs to."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import UsageError
from ..terraform.config.module import Module
from ..workspace.find.folders import Folder, is_wanted
from ..workspace.find.scope import GivenPaths
from ..workspace.link.load import load_batch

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
        if owner := root or _only_root(batches, scope):
            by_root.setdefault(owner, []).append(state)
    return by_root


def _only_root(batches: list[list[Folder]], scope: GivenPaths) -> Path | None:
    """A state describes one root module. Another with the same addresses must not borrow it."""
    groups = (group for batch in filter(is_wanted, batches) for group in load_batch(batch).groups)
    uses_provider = partial(_uses_provider, {n for batch in batches for n in batch[0].needles})
    # A root that only reads another's state holds no cluster.
    entries = {
        module.entry
        for group in groups
        for module in group
        if module.entry and module.entry.is_given and any(map(uses_provider, module.code()))
    }
    found = {each.folder for each in entries if each.has_state} or {e.folder for e in entries}
    roots = sorted(found.intersection(map(Path, scope.named)) or found)
    if len(roots) > 1:
        examples = " and ".join(map(os.path.relpath, roots[:2]))
        raise UsageError(
            f"--state describes one root module, but these paths hold {len(roots)}, such as"
            f" {examples}; name the one that it belongs to, as --state ROOT=FILE"
        )
    return roots[0] if roots else None


def _uses_provider(needles: set[str], module: Module) -> bool:
    is_remote = any(call.names_provider for call in module.remote_calls)
    return is_remote or any(n in file.document.text for file in module.files for n in needles)
