"""Turns what a failed program printed into one finding."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..findings import Finding, Kind, Location
from .findings import STATE_LOCKED, VARIABLE_MISSING
from .redaction import without_backend_values
from .root import Root

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_MARGIN = re.compile(r"^[│╷╵] ?", re.MULTILINE)
# What releases of Terragrunt put before a line, which would hide the source that it quotes.
_LOG_PREFIX = re.compile(
    r"^(?:[A-Z]{4}\[\d+\] |[\d:.]{12} [A-Z]+ {1,2}(?:(?:terraform|tofu): )?)", re.MULTILINE
)
_DIAGNOSTIC = re.compile(r"^(Error|Warning): (.*)$", re.MULTILINE)
_PLACE = re.compile(r"^ +on (.+) line (\d+)[,:]", re.MULTILINE)
# The place, the source lines and the values that Terraform shows, which may hold a secret.
_QUOTED_SOURCE = re.compile(r"^ +(with .*,|on .+ line \d+.*|\d+:.*|[├│].*)$", re.MULTILINE)
# Terragrunt ends by repeating all that Terraform said.
_REPETITION = re.compile(r"^.*(?:invocation failed|errors? occurred:)", re.MULTILINE)
_LONGEST = 400


class Failure(Exception):
    def __init__(self, finding: Finding, output: str = "") -> None:
        super().__init__(finding.message)
        self.finding = finding
        self.output = output  # To tell causes apart. It may hold secrets, so it is never shown.


class _Diagnostic(NamedTuple):
    summary: str
    detail: str
    place: re.Match[str] | None


def failure(root: Root, kind: Kind, cause: str, output: str = "") -> Failure:
    message = f"in {root.variant}: {cause}" if root.variant else cause
    return Failure(kind.at(Location(root.folder), message), output)


def diagnose(root: Root, kind: Kind, command: str, printed: bytes) -> Failure:
    """`kind` is for a cause that has no finding of its own."""
    text = _COLOUR.sub("", printed.decode(errors="replace")).replace("\r", "")
    text = _MARGIN.sub("", _LOG_PREFIX.sub("", text))
    output = " ".join(text.split())
    text = without_backend_values(text, root)
    if "Error acquiring the state lock" in output:
        facts = dict(re.findall(r"^ +(ID|Who|Created): +(\S.*)$", text, re.MULTILINE))
        holder = ", ".join(f"{name.lower()} {value}" for name, value in facts.items())
        return failure(root, STATE_LOCKED, "the state is locked" + (holder and f" ({holder})"))
    if names := re.findall(r'input variable "([^"]+)" is not set', output):
        return failure(root, VARIABLE_MISSING, f"no value for {', '.join(dict.fromkeys(names))}")
    errors = list(dict.fromkeys(_errors(text)))
    if not errors:
        return failure(root, kind, f"`{command}` failed: {_cut(_other_cause(text))}", output)
    summary, detail, place = errors[0]
    cause = _cut(f"{summary.rstrip('.')}. {detail}".strip())
    if place:
        cause += f" (at {place[1]}:{place[2]})"
    if more := len(errors) - 1:
        cause += f" There {'is 1 more error' if more == 1 else f'are {more} more errors'}."
    return failure(root, kind, f"`{command}` failed: {cause}", output)


def _errors(text: str) -> Iterator[_Diagnostic]:
    parts = _DIAGNOSTIC.split(_REPETITION.split(text)[0])
    for level, summary, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        if level == "Error" and "problems during initiali" not in summary:  # It only leads in.
            first_paragraph = re.split(r"(?<!:)\n\n", _QUOTED_SOURCE.sub("", body).strip())[0]
            detail = " ".join(first_paragraph.split())
            yield _Diagnostic(summary.strip(), detail, _PLACE.search(body))


def _other_cause(text: str) -> str:
    """Terragrunt ends with a list of its own errors."""
    if listed := re.search(r"^\* (.+)", text, re.MULTILINE):
        return listed[1].strip()
    lines = _QUOTED_SOURCE.sub("", text)
    return " ".join(lines.split()) or "it said nothing"


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}..."
