"""A job summary or a pull request comment."""

import html
import re
from collections.abc import Iterable, Iterator

from ..result import FileChange, Result
from .framing import Framing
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

# Code in backticks, and words that GitHub would turn into a link, a mention or an emoji.
# A span never starts right after a backtick: two that touch would run their fences together.
_CODE = re.compile(r"(?<!`)`([^`]+)`(?!`)|(?<!\S)(\S*(?:@|://|www\.|#\d|:\w+:)\S*)")
_MARKUP = re.compile(r"[\\`*\[\]<>&|~$#]|(?<![^\W_])_|_(?![^\W_])")


def render(result: Result, framing: Framing) -> str:
    report = _summary(result, framing)
    entries = list(_findings(result))
    shown = _fitting(entries, _room_after(report))
    report += "".join(shown)
    if len(shown) < len(entries):
        report += "\n_The list is cut to fit GitHub's limit. The text report has it all._\n"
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
    sentences = headlines(result, framing.written)
    parts = [
        f"## {_prose(framing.title)}\n",
        _prose(" ".join([*sentences, *framing.closing])) + "\n",
    ]
    if result.risks_plan:
        parts.append(f"> [!WARNING]\n> {DO_NOT_APPLY}\n")
    if framing.commands:
        parts += ["Next:\n", _fenced("sh", [f"{printable(line)}\n" for line in framing.commands])]
    return "\n".join(parts)


def _findings(result: Result) -> Iterator[str]:
    """One entry for each finding. The first of each kind also introduces the kind."""
    lead = f"\n### {'Needs a person' if needs_a_person(result) else 'Notes'}\n"
    for kind, findings in by_kind(result).items():
        advice = _prose(f"{kind.summary} {kind.remedy}")
        lead += f"\n**{kind.severity.capitalize()}** {_code(kind.name)}: {advice}\n\n"
        for finding in findings:
            where = _code(place(finding.location, repository_path(finding.location.path)))
            yield f"{lead}- {where}: {_prose(finding.message)}\n"
            lead = ""


def _folded_diff(file: FileChange, room: int) -> tuple[str, bool]:
    """As much of the file's diff as fits, and whether that is all of it."""
    lines = [f"{readable(line)}\n" for line in hunks(file)]
    marks = [line[0] for line in lines]
    name = f"<code>{html.escape(printable(repository_path(file.path)))}</code>"
    head = f"\n<details>\n<summary>{name} +{marks.count('+')} -{marks.count('-')}</summary>\n\n"
    tail = "\n</details>\n"
    shown = _fitting(lines, room - _size(head + tail) - 2 * len(_fence("".join(lines))))
    return head + _fenced("diff", shown) + tail if shown else "", len(shown) == len(lines)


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


def _prose(text: str) -> str:
    parts = []
    position = 0
    for match in _CODE.finditer(text):
        parts += [_escaped(text[position : match.start()]), _code(match[1] or match[2])]
        position = match.end()
    return "".join([*parts, _escaped(text[position:])])


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text))


def _code(text: str) -> str:
    fence = _fence(text, shortest=1)
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{printable(text)}{padding}{fence}"


def _fenced(language: str, lines: list[str]) -> str:
    body = "".join(lines)
    fence = _fence(body)
    return f"{fence}{language}\n{body}{fence}\n"


def _fence(text: str, shortest: int = 3) -> str:
    """More backticks than any run of them in the text."""
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])
