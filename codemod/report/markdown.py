"""A job summary or a pull request comment."""

import html
from collections.abc import Iterable, Iterator, Sequence

from ..findings import Location, Severity
from ..result import ClusterRow, FileChange, Result
from .framing import Framing, RootTable
from .markup import code, fence_for, fenced, prose, table_row
from .patch import hunks, readable
from .paths import repository_path
from .wording import (
    DO_NOT_APPLY,
    by_kind,
    counted,
    headlines,
    needs_a_person,
    place,
    printable,
)

# Bytes. GitHub takes 65,536 characters in a comment and 1 MiB in a job summary.
LIMIT = 65_000
_ROOM_FOR_NOTES = 500

_LIST_IS_CUT = "\n_The list is cut to fit GitHub's limit. `--format json` has it all._\n"
_OUTLINE = ("zones", "shards", "regions", "nodes", "size")


def render(result: Result, framing: Framing) -> str:
    report = _summary(result, framing)
    roots = list(_roots(framing.roots)) if framing.roots and framing.roots.rows else []
    findings = list(_findings(result, framing))
    # What needs a person is the last to be cut.
    count = sum(each.severity is not Severity.NOTE for each in result.findings)
    urgent = _size("".join([*findings[:count], _LIST_IS_CUT]))
    report += _cut_to(roots, _room_after(report) - min(urgent, LIMIT // 2))
    report += _cut_to(list(_clusters(result)), _room_after(report) - urgent)
    report += _cut_to(findings, _room_after(report))
    if result.files:
        report += f"\n### {'Changes' if framing.written else 'Pending changes'}\n"
    for index, file in enumerate(result.files):
        section, is_whole = _folded_diff(file, _room_after(report))
        report += section
        if not is_whole:
            missing = counted(len(result.files) - index, "file")
            return report + (
                f"\n_Cut to fit GitHub's limit, with {missing} not shown in full."
                " `--diff` prints the whole patch._\n"
            )
    return report


def _summary(result: Result, framing: Framing) -> str:
    shown = [finding for finding in result.findings if finding.name not in framing.implied]
    sentences = headlines(Result(result.files, findings=shown), framing.written)
    closing = [framing.for_reviewer] if framing.for_reviewer else framing.closing
    parts = [
        f"## {prose(framing.title)}\n",
        prose(" ".join([*sentences, *closing])) + "\n",
    ]
    if result.risks_plan and not framing.roots:
        parts.append(f"> [!WARNING]\n> {DO_NOT_APPLY}\n")
    if framing.commands:
        parts += ["Next:\n", fenced("sh", [f"{printable(line)}\n" for line in framing.commands])]
    return "\n".join(parts)


def _roots(table: RootTable) -> Iterator[str]:
    """One entry for each row. The first also heads the table."""
    lead = "\n### Roots\n\n" + _heading(table.headings)
    for row in table.rows:
        label, clusters, verdict, last = row.cells
        verdict = f"**{prose(verdict)}**" if row.severity is Severity.ERROR else prose(verdict)
        yield lead + table_row(
            [code(label), clusters, verdict, code(last) if row.command else prose(last)]
        )
        lead = ""


def _clusters(result: Result) -> Iterator[str]:
    lead = "\n### Clusters\n\n"
    if all(cluster.before and cluster.after for cluster in result.clusters):
        lead += "A value that differs is shown as before → after. The others stay as they are.\n\n"
    first = ["Environment"] if any(cluster.environment for cluster in result.clusters) else []
    lead += _heading([*first, "Cluster", *map(str.capitalize, _OUTLINE), "Still to check"])
    for cluster in result.clusters:
        where = place(
            Location(cluster.location.path, cluster.location.line),
            repository_path(cluster.location.path),
        )
        values = [_before_and_after(cluster, name) for name in _OUTLINE]
        to_check = prose("; ".join(cluster.to_check)) or "–"
        names = [code(cluster.environment)] if first else []
        names.append(f"{code(cluster.address)}<br>{code(where)}")
        yield lead + table_row([*names, *values, to_check])
        lead = ""


def _before_and_after(cluster: ClusterRow, name: str) -> str:
    values = [prose(getattr(side, name)) for side in (cluster.before, cluster.after) if side]
    return f"**{values[0]} → {values[1]}**" if len(set(values)) > 1 else "".join(values[:1])


def _heading(titles: Sequence[str]) -> str:
    return table_row(titles) + table_row("---" for _ in titles)


def _findings(result: Result, framing: Framing) -> Iterator[str]:
    """One entry for each finding. The first of each kind also introduces the kind."""
    lead = f"\n### {'Needs a person' if needs_a_person(result) else 'Notes'}\n"
    for kind, findings in by_kind(result, framing.implied).items():
        advice = prose(f"{kind.summary} {kind.remedy}")
        lead += f"\n**{kind.severity.capitalize()}** {code(kind.name)}: {advice}\n\n"
        for finding in findings:
            where = code(place(finding.location, repository_path(finding.location.path)))
            yield f"{lead}- {where}: {prose(finding.message)}\n"
            lead = ""


def _folded_diff(file: FileChange, room: int) -> tuple[str, bool]:
    """As much of the file's diff as fits, and whether that is all of it."""
    lines = [f"{readable(line)}\n" for line in hunks(file)]
    marks = [line[0] for line in lines]
    name = f"<code>{html.escape(printable(repository_path(file.path)))}</code>"
    head = f"\n<details>\n<summary>{name} +{marks.count('+')} -{marks.count('-')}</summary>\n\n"
    tail = "\n</details>\n"
    shown = _fitting(lines, room - _size(head + tail) - 2 * len(fence_for("".join(lines))))
    return head + fenced("diff", shown) + tail if shown else "", len(shown) == len(lines)


def _cut_to(entries: list[str], room: int) -> str:
    shown = _fitting(entries, room - _size(_LIST_IS_CUT))
    return "".join(shown) + (_LIST_IS_CUT if len(shown) < len(entries) else "")


def _fitting(pieces: Iterable[str], room: int) -> list[str]:
    kept = []
    for piece in pieces:
        room -= _size(piece)
        if room < 0:
            break
        kept.append(piece)
    return kept


def _room_after(report: str) -> int:
    return LIMIT - _ROOM_FOR_NOTES - _size(report)


def _size(text: str) -> int:
    return len(text.encode())
