"""The report for a person at a terminal."""

import unicodedata
from collections.abc import Sequence

from ..findings import Finding, Kind, Location, Severity
from ..result import Presence, Result
from .colour import Colour, Painter, painter
from .framing import Framing, RootTable
from .paths import local_path
from .wording import (
    DO_NOT_APPLY,
    by_kind,
    files_headline,
    findings_headline,
    needs_a_person,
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
    groups = by_kind(result, framing.implied)
    # A note stands alone on its line. `explain` has the rest.
    notes = [each for kind in groups if kind.severity is Severity.NOTE for each in groups[kind]]
    paragraphs = [
        _explained(kind, findings, paint)
        for kind, findings in groups.items()
        if kind.severity is not Severity.NOTE
    ]
    paragraphs.append([_finding(note, paint) for note in notes])
    if result.files:
        paragraphs.append(_changed_files(result, framing.written, paint))
    if framing.roots and framing.roots.rows:
        paragraphs.append(_table(framing.roots, paint))
    shown = Result(findings=[finding for findings in groups.values() for finding in findings])
    verdict = [findings_headline(shown)] if needs_a_person(shown) and not framing.roots else []
    ending = [paint(Colour.BOLD, printable(line)) for line in (*verdict, *framing.closing)]
    if result.risks_plan and not framing.roots:
        ending[-1:] = [" ".join([*ending[-1:], paint(Colour.BOLD_YELLOW, DO_NOT_APPLY)])]
    if framing.commands:
        ending += [paint(Colour.BOLD, "Next:"), *(_step(line, paint) for line in framing.commands)]
    return "\n".join("\n".join(lines) + "\n" for lines in [*paragraphs, ending] if lines)


def _step(line: str, paint: Painter) -> str:
    return f"  {paint(Colour.DIM if line.startswith('#') else Colour.CYAN, printable(line))}"


def _finding(finding: Finding, paint: Painter) -> str:
    where = paint(
        Colour.BOLD, printable(place(finding.location, local_path(finding.location.path)))
    )
    label = paint(_COLOURS[finding.severity], f"{finding.severity}[{finding.name}]")
    return f"{where}: {label}: {printable(finding.message)}"


def _explained(kind: Kind, findings: list[Finding], paint: Painter) -> list[str]:
    """One line for each place, in the form that editors can jump to, then the remedy once."""
    lines = []
    for finding in findings:
        lines.append(_finding(finding, paint))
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
    lines = [paint(Colour.BOLD_GREEN, f"{files_headline(result, written)}:")]
    for change in sorted(result.changes, key=lambda each: (each.location.path, each.location.line)):
        where = place(
            Location(change.location.path, change.location.line), local_path(change.location.path)
        )
        lines.append(f"  {paint(Colour.DIM, printable(where) + ':')} {printable(change.message)}")
    explained = {change.location.path for change in result.changes}
    edited = (file for file in result.files if file.presence is Presence.KEPT)
    if others := [local_path(file.path) for file in edited if file.path not in explained]:
        lines.append(
            wrapped(printable(", ".join(others)), "  and with them: " if explained else "  ")
        )
    return lines


def _table(table: RootTable, paint: Painter) -> list[str]:
    rows = [[_shown(cell) for cell in row.cells] for row in table.rows]
    widths = [max(map(_cells, column)) for column in zip(table.headings, *rows, strict=True)]

    def line(cells: Sequence[str], colours: Sequence[Colour | None]) -> str:
        parts = (
            (paint(colour, cell) if colour and cell else cell) + " " * (width - _cells(cell))
            for cell, colour, width in zip(cells, colours, widths, strict=True)
        )
        return "  ".join(parts).rstrip()

    has_last_column = any(cells[-1] for cells in rows)
    headings = [*table.headings[:-1], table.headings[-1] if has_last_column else ""]
    lines = [line(headings, [Colour.BOLD] * len(widths))]
    for row, cells in zip(table.rows, rows, strict=True):
        verdict = _COLOURS[row.severity] if row.severity else Colour.BOLD_GREEN
        lines.append(line(cells, [None, None, verdict, Colour.CYAN if row.command else None]))
    return lines
