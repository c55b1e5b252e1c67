"""The report for a person at a terminal."""

import unicodedata
from pathlib import Path

from ..findings import Finding, Kind, Severity
from ..result import Change, Result
from .colour import Colour, Painter, painter
from .framing import Framing
from .paths import local_path
from .wording import (
    DO_NOT_APPLY,
    by_kind,
    files_headline,
    findings_headline,
    place,
    printable,
    wrapped,
)

_EXCERPT_REACH = 60  # Characters shown on each side of the column, in a very long line.
_COLOURS = {
    Severity.ERROR: Colour.BOLD_RED,
    Severity.WARNING: Colour.BOLD_YELLOW,
    Severity.NOTE: Colour.BOLD_CYAN,
}


def render(result: Result, framing: Framing) -> str:
    paint = painter(framing.colour)
    paragraphs = [_explained(kind, found, paint) for kind, found in by_kind(result).items()]
    if result.files:
        paragraphs.append(_changed_files(result, framing.written, paint))
    verdict = [findings_headline(result)] if result.findings else []
    paragraphs.append(
        [paint(Colour.BOLD, printable(line)) for line in (*verdict, *framing.closing)]
    )
    if framing.commands:
        commands = [f"  {paint(Colour.CYAN, printable(line))}" for line in framing.commands]
        paragraphs.append([paint(Colour.BOLD, "Next:"), *commands])
    if result.risks_plan:
        paragraphs.append([paint(Colour.BOLD_YELLOW, DO_NOT_APPLY)])
    return "\n".join("\n".join(lines) + "\n" for lines in paragraphs if lines)


def _explained(kind: Kind, findings: list[Finding], paint: Painter) -> list[str]:
    """One line for each place, in the form that editors can jump to, then the remedy once."""
    label = paint(_COLOURS[kind.severity], f"{kind.severity}[{kind.name}]")
    lines = []
    for finding in findings:
        where = paint(
            Colour.BOLD, printable(place(finding.location, local_path(finding.location.path)))
        )
        lines.append(f"{where}: {label}: {printable(finding.message)}")
        if finding.excerpt:
            lines += _excerpt(finding, paint)
    if remedy := wrapped(kind.remedy, "  help: "):
        lines.append(remedy.replace("help:", paint(Colour.CYAN, "help:"), 1))
    return lines


def _excerpt(finding: Finding, paint: Painter) -> list[str]:
    source = finding.excerpt.removeprefix("\ufeff").rstrip("\r\n")
    column = max(finding.location.column - 1, 0)
    before, after = source[:column], source[column:]
    if len(source) > 2 * _EXCERPT_REACH:
        before = before if len(before) <= _EXCERPT_REACH else "..." + before[-_EXCERPT_REACH:]
        after = after if len(after) <= _EXCERPT_REACH else after[:_EXCERPT_REACH] + "..."
    number = str(finding.location.line)
    lines = [paint(Colour.DIM, f"  {number} | ") + _shown(before + after)]
    if finding.location.column:
        caret = " " * _cells(_shown(before)) + paint(_COLOURS[finding.severity], "^")
        lines.append(paint(Colour.DIM, f"  {' ' * len(number)} | ") + caret)
    return lines


def _shown(source: str) -> str:
    return printable(source).replace("\t", "    ")


def _cells(text: str) -> int:
    return sum(
        2 if unicodedata.east_asian_width(character) in ("W", "F") else 1
        for character in text
        if not unicodedata.combining(character)
    )


def _changed_files(result: Result, written: bool, paint: Painter) -> list[str]:
    changes: dict[Path, list[Change]] = {file.path: [] for file in result.files}
    for change in result.changes:
        changes.setdefault(change.location.path, []).append(change)
    lines = [paint(Colour.BOLD_GREEN, f"{files_headline(result, written)}:")]
    for path, in_file in changes.items():
        lines.append(f"  {printable(local_path(path))}")
        for change in sorted(in_file, key=lambda change: change.location.line):
            lead = f"line {change.location.line}:" if change.location.line else "-"
            lines.append(f"    {paint(Colour.DIM, lead)} {printable(change.message)}")
    return lines
