"""Workflow commands, which GitHub Actions turns into annotations."""

from collections import Counter

from ..findings import Location, Severity
from ..result import Result
from .framing import Framing
from .paths import repository_path
from .wording import (
    DO_NOT_APPLY,
    by_kind,
    change_message,
    changes_in_every_file,
    headlines,
    printable,
)

_SHOWN_PER_LEVEL = 10
_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTE: "notice"}
_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


def render(result: Result, framing: Framing) -> str:
    # Findings come first, so that pending changes do not use up the annotations that are shown.
    annotations = [
        (_LEVELS[kind.severity], kind.name, finding.location, [finding.message, kind.remedy])
        for kind, findings in by_kind(result).items()
        for finding in findings
    ]
    change_level = "notice" if framing.written else "warning"
    annotations += [
        (change_level, change.rule, change.location, [change_message(change, framing.written)])
        for change in changes_in_every_file(result)
    ]
    lines = [_command(*annotation) for annotation in annotations]
    lines += headlines(result, framing.written)
    if max(Counter(level for level, *_ in annotations).values(), default=0) > _SHOWN_PER_LEVEL:
        lines.append(f"GitHub shows {_SHOWN_PER_LEVEL} annotations of each level. All are above.")
    for row in framing.roots.rows if framing.roots else ():
        lines.append(printable(f"Root {row.label}: {row.verdict}. {row.cells[-1]}".rstrip()))
    lines += map(printable, framing.closing)
    if result.risks_plan and not framing.roots:
        lines.append(DO_NOT_APPLY)
    return "".join(f"{line}\n" for line in lines)


def _command(level: str, name: str, location: Location, sentences: list[str]) -> str:
    # GitHub drops an annotation's columns unless it starts and ends on one line.
    on_one_line = location.end_line in (0, location.line)
    numbers = {
        "line": location.line,
        "endLine": location.end_line,
        "col": location.column if on_one_line else 0,
        "endColumn": location.end_column if on_one_line else 0,
    }
    properties = [
        f"file={_property(repository_path(location.path))}",
        *(f"{key}={number}" for key, number in numbers.items() if number),
        f"title={_property(f'tf-migrate ({name})')}",
    ]
    message = "\n".join(printable(sentence) for sentence in sentences if sentence)
    return f"::{level} {','.join(properties)}::{message.translate(_MESSAGE_ESCAPES)}"


def _property(value: str) -> str:
    return printable(value.translate(_PROPERTY_ESCAPES))
