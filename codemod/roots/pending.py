"""What `rewrite` would still do in each root."""

from collections.abc import Sequence
from pathlib import Path

from ..atlas.findings import HELD_BACK
from ..engine.states import GivenState
from ..findings import Finding, Severity
from ..migration import Settings, rewrite
from ..result import Result
from ..terraform.config.declarations import Declarations
from .root import Root


class PendingRewrite:
    def __init__(
        self,
        roots: Sequence[Root],
        paths: Sequence[Path],
        settings: Settings,
        states: Sequence[GivenState] = (),
        *,
        with_rows: bool = True,
    ) -> None:
        self.result = rewrite(
            paths, settings, states=states, keeps_stages=True, with_rows=with_rows
        )
        self._in_all = self._ahead = _Work(self.result)
        # For a root that went ahead, the way back from its copy is not work that is left.
        if ahead := sorted({root.folder for root in roots if root.is_ahead}):
            self._ahead = _Work(
                rewrite(paths, settings, only=ahead, states=states, with_rows=False)
            )

    def is_done(self, root: Root) -> bool:
        return (self._ahead if root.is_ahead else self._in_all).is_done(root)

    def obstacles(self, root: Root) -> Sequence[Finding]:
        return (self._ahead if root.is_ahead else self._in_all).obstacles(root)


class _Work:
    """The result of one rewrite, by module and by group."""

    def __init__(self, result: Result) -> None:
        self._changed = {file.path for file in result.files}
        self._errors_at: dict[Path, list[Finding]] = {}
        self._errors_in: dict[Path, list[Finding]] = {}
        for error in (each for each in result.findings if each.severity is Severity.ERROR):
            path = error.location.path
            self._errors_at.setdefault(path, []).append(error)
            self._errors_in.setdefault(path if path.is_dir() else path.parent, []).append(error)
        self._of_module: dict[Declarations, tuple[bool, list[Finding]]] = {}
        self._of_group: dict[frozenset[Path], list[Finding]] = {}

    def is_done(self, root: Root) -> bool:
        # A unit's constraint may be written in any file that it reads.
        settings = root.code[0].source.real_files if root.is_unit else ()
        if not self._changed.isdisjoint(map(Path, settings)):
            return False
        return not any(self._in(module)[0] for module in root.code) and not self.obstacles(root)

    def obstacles(self, root: Root) -> Sequence[Finding]:
        """The errors that hold back its whole group, or else those in its own code."""
        if root.group not in self._of_group:
            errors = [e for folder in sorted(root.group) for e in self._errors_in.get(folder, ())]
            is_held_back = any(each.kind == HELD_BACK or each.kind.fatal for each in errors)
            errors.sort(key=lambda each: each.kind == HELD_BACK)  # The causes first.
            self._of_group[root.group] = errors if is_held_back else []
        own = (error for module in root.code for error in self._in(module)[1])
        return self._of_group[root.group] or list(dict.fromkeys(own))

    def _in(self, module: Declarations) -> tuple[bool, list[Finding]]:
        """Whether its files would change, and their errors."""
        if module not in self._of_module:
            # A generated file stands in the Terragrunt file that it comes from.
            files = (file.locate_span(0, 0).path for file in module.source.files)
            paths = dict.fromkeys([module.source.folder, *files])
            errors = [error for path in paths for error in self._errors_at.get(path, ())]
            is_changed = any(path.resolve() in self._changed for path in paths)
            self._of_module[module] = is_changed, errors
        return self._of_module[module]
