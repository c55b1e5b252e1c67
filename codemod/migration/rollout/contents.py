"""What goes into a copy, and what comes back out of it into the original."""

from collections.abc import Callable, Collection, Iterator
from functools import cache
from pathlib import Path

from ...findings import Finding, Location
from ...workspace import files
from ...workspace.find.stages import is_copy
from .calls import Turn, turn_calls
from .copies import Copy, differs, merged, module_files
from .edits import Edits, on_disk
from .findings import COPY_DIFFERS, COPY_MERGED, Stuck
from .own_path import OwnPath
from .progress import handovers, old_forms
from .separate import Separation


class Contents:
    """`ahead` are the roots that run the copy so far. `with_states` have a state given."""

    def __init__(
        self, copy: Copy, edits: Edits, ahead: Collection[Path], with_states: Collection[Path]
    ) -> None:
        self._copy, self._edits, self._ahead = copy, edits, ahead
        self._with_states = with_states

    def derive(self, separation: Separation) -> Iterator[Finding]:
        """Writes the copy, or brings it up to date."""
        copy = self._copy

        def is_part(folder: Path) -> bool:
            return separation.holds_called(folder) and not is_copy(folder)

        names = list(module_files(copy.original, is_part))
        own_path = OwnPath(copy, names, separation.run_by_units, separation.called)
        own_path.refuse_ignored_code()

        @cache
        def derived(name: str) -> str | None:
            text = separation.derived(copy.original / name)
            return text and own_path.kept(name, text)

        texts, _ = self._merged(derived, names)
        changed = [name for name, text in texts.items() if text != on_disk(copy.folder / name)]
        for name in changed:
            self._edits.write(copy.folder / name, texts[name], like=copy.original / name)
        written = {name: text for name in texts if (text := derived(name)) is not None}
        has_states = any(root in self._with_states for root in separation.roots_of(copy))
        self._edits.write(copy.record, copy.record_of(written, has_states))
        if self._ahead and changed:
            message = f"the roots that already run this copy get changes in {', '.join(changed)}"
            yield COPY_MERGED.at(Location(copy.folder), message)

    def give_back(self, turn_for: Callable[[Path], Turn | None]) -> Iterator[Finding]:
        """Merges the copy into the original, and deletes it."""
        copy = self._copy
        texts, edited = self._merged(lambda name: self._edits.read(copy.original / name), ())
        for name, text in texts.items():
            path = copy.original / name
            if text and name.endswith(files.SUFFIXES):
                text = turn_calls(text, path.parent, turn_for)
            self._edits.write(path, text, like=copy.folder / name)
            # Deleting would follow a link that someone has put there.
            if not (copy.folder / name).resolve().is_relative_to(copy.folder):
                raise _stuck(
                    copy.folder / name, "this link leaves the copy, which is to be deleted"
                )
            self._edits.write(copy.folder / name, None)
        self._edits.write(copy.record, None)
        if edited:
            message = f"the edits to {', '.join(edited)} in {copy.folder.name} now reach every root"
            yield COPY_MERGED.at(Location(copy.original), message)

    def _merged(
        self, derived: Callable[[str], str | None], names: Collection[str]
    ) -> tuple[dict[str, str | None], list[str]]:
        """Neither side may end up with less of the migration than it needs."""
        copy = self._copy
        texts, edited = merged(copy, derived, names, is_called=bool(self._ahead))
        if not self._ahead:
            return texts, edited
        now = old_forms(copy.folder, {name: on_disk(copy.folder / name) for name in texts})
        if behind := sorted(old_forms(copy.original, texts) - now):
            message = (
                f"this run leaves {behind[0]} as it is, but {copy.folder.name} has migrated it"
            )
            raise _stuck(copy.original, message)
        ours = {name: derived(name) for name in texts}
        if lost := sorted(handovers(copy.original, ours) - handovers(copy.original, texts)):
            raise _stuck(copy.folder, f"the other roots need {lost[0]}, which this copy has lost")
        is_blind = copy.has_states and not any(root in self._with_states for root in self._ahead)
        if is_blind and any(differs(text, copy.written.get(name)) for name, text in ours.items()):
            message = "this was written from the states of its roots, and would change without them"
            raise _stuck(copy.folder, f"{message}: add --pull-state or --state")
        return texts, edited


def _stuck(path: Path, message: str) -> Stuck:
    return Stuck(COPY_DIFFERS.at(Location(path), message))
