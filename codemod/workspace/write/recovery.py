"""Clears up behind a run that was killed while it wrote."""

import os
from collections.abc import Iterable
from pathlib import Path

from ...findings import Finding, Location
from ..findings import INCONSISTENT_FILES, WRITE_FAILED, WRITE_UNDONE
from .journal import Journal, follow, lock, read_journal


def recover_all(paths: Iterable[Path]) -> list[Finding]:
    """A whole journal goes first, since it also speaks for a damaged pointer to it."""
    return [recover(path) for path in sorted(paths, key=lambda p: not read_journal(p).entries)]


def recover(found: Path) -> Finding:
    """Makes the files all old or all new, and only ever with text that is proved whole."""
    journal = read_journal(found)
    location = Location(journal.path)
    if not os.path.lexists(found):  # Cleared together with another folder's.
        return WRITE_UNDONE.at(location, "removed its temporary files")
    if (missing := follow(found)) != journal.path:
        message = f"the record in {missing.parent} is gone; delete this file once all is restored"
        return INCONSISTENT_FILES.at(location, message)
    try:
        with journal.path.open("r+b") as file:
            lock(file)
            finding = _settle(journal) if journal.entries else _without_record(journal.path, found)
            if finding.kind is WRITE_UNDONE:
                journal.clear(file)
    except BlockingIOError:
        return WRITE_FAILED.at(location, "another run is writing these files")
    except OSError as error:
        return INCONSISTENT_FILES.at(location, f"{error}; {journal.describe()}")
    return finding


def _settle(journal: Journal) -> Finding:
    location = Location(journal.path)
    if not journal.is_partial():
        return WRITE_UNDONE.at(location, "removed its temporary files")
    swapped = [entry for entry in journal.entries if entry.is_swapped()]
    if edited := [entry.path.name for entry in swapped if entry.is_edited()]:
        message = f"edited since: {', '.join(edited)}; {journal.describe()}"
        return INCONSISTENT_FILES.at(location, message)
    unproved = [entry.path.name for entry in swapped if not entry.can_go_back()]
    if not unproved:
        journal.undo()
        return WRITE_UNDONE.at(location, "put back the files that it had replaced")
    cause = f"the old copy of {', '.join(unproved)} cannot be proved whole"
    if not all(entry.can_go_on() for entry in journal.entries):
        return INCONSISTENT_FILES.at(location, f"{cause}; {journal.describe()}")
    journal.finish()
    advice = "its warnings were never shown, so check the plan with `tf-migrate verify`"
    return WRITE_UNDONE.at(location, f"finished its write, since {cause}; {advice}")


def _without_record(path: Path, found: Path) -> Finding:
    """The journal is written before any copy, so with no copy here nothing was replaced."""
    copies = {copy for each in (path, found) for copy in each.parent.glob(".*.tf-migrate-old")}
    if not copies:
        return WRITE_UNDONE.at(Location(path), "removed its damaged record; it had changed nothing")
    names = ", ".join(sorted(os.path.relpath(copy, path.parent) for copy in copies))
    message = (
        f"this record is damaged, so it is not known which files were replaced; it left {names};"
        " delete those and this file once all is restored"
    )
    return INCONSISTENT_FILES.at(Location(path), message)
