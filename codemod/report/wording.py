"""Sentences and orderings that the formats share."""

import re
import textwrap
from collections import Counter
from collections.abc import Collection

from ..findings import Finding, Kind, Location, Severity
from ..result import Change, Presence, Result

DO_NOT_APPLY = (
    "The plan may hold more than moves: do not apply before `tf-migrate verify` or `plan`."
)
FOLLOWING_EDITS = "following-edits"
_WIDTH = 100

# Controls but for tab, line separators, text direction overrides, the surrogates that stand for
# undecodable bytes in a file name, and the bracket that makes `##[` a command in a CI log.
_UNPRINTABLE = r"[\x00-\x08\n-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]|(?<=##)\["


def printable(text: str) -> str:
    """The text on one line, with anything that a terminal or a log would act on spelt out."""
    if text.isprintable() and "##[" not in text:
        return text
    return re.sub(_UNPRINTABLE, _spell_out, text)


def _spell_out(match: re.Match[str]) -> str:
    return "\\[" if match[0] == "[" else match[0].encode("unicode_escape").decode()


def wrapped(text: str, lead: str = "") -> str:
    """Indented to the width of `lead`. Code in backticks stays on one line, to be copied."""
    parts = text.split("`")
    parts[1::2] = [code.replace(" ", "\0") for code in parts[1::2]]
    wrapper = textwrap.TextWrapper(
        _WIDTH, lead, " " * len(lead), break_long_words=False, break_on_hyphens=False
    )
    return wrapper.fill("`".join(parts)).replace("\0", " ")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def place(location: Location, path: str) -> str:
    """`path:line:column`, as far as they are known."""
    numbers = (location.line, location.column) if location.line else ()
    return ":".join([path, *(str(number) for number in numbers if number)])


def files_headline(result: Result, written: bool) -> str:
    return f"{'Rewrote' if written else 'Would rewrite'} {counted(len(result.files), 'file')}"


def findings_headline(result: Result) -> str:
    counts = Counter(finding.severity for finding in result.findings)
    tally = ", ".join(counted(counts[level], level) for level in Severity if counts[level])
    return f"{'Left for you' if needs_a_person(result) else 'For your information'}: {tally}."


def headlines(result: Result, written: bool) -> list[str]:
    sentences = [f"{files_headline(result, written)}."] if result.files else []
    return sentences + ([findings_headline(result)] if result.findings else [])


def needs_a_person(result: Result) -> bool:
    return any(finding.severity is not Severity.NOTE for finding in result.findings)


def by_kind(result: Result, implied: Collection[str] = ()) -> dict[Kind, list[Finding]]:
    """The gravest kinds first, and otherwise in the order in which they were found."""
    levels = list(Severity)
    groups: dict[Kind, list[Finding]] = {}
    for finding in sorted(result.findings, key=lambda finding: levels.index(finding.severity)):
        if finding.name not in implied:
            groups.setdefault(finding.kind, []).append(finding)
    return groups


def changes_in_every_file(result: Result) -> list[Change]:
    """The result's changes, and one for each file that only follows changes made elsewhere."""
    explained = {change.location.path for change in result.changes}
    changes = list(result.changes)
    for file in result.files:
        if file.path not in explained and file.presence is Presence.KEPT:
            pairs = zip(file.before.split("\n"), file.after.split("\n"), strict=False)
            line = next((number for number, (old, new) in enumerate(pairs, 1) if old != new), 1)
            message = "This file changes together with the rest of its module."
            changes.append(Change(FOLLOWING_EDITS, Location(file.path, line), message))
    return changes


def change_message(change: Change, written: bool) -> str:
    return f"{'Rewritten' if written else 'Pending'}: {change.message}"
