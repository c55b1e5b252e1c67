"""`tf-migrate explain`"""

from argparse import ArgumentParser, Namespace
from textwrap import fill

from ..atlas import catalogue
from ..engine.settings import REWRITE_PACKAGES
from ..errors import UsageError, unknown
from ..findings import Kind, kinds_in
from .output import put

_OF_REWRITE = kinds_in(*REWRITE_PACKAGES)


def _only_in(*packages: str) -> list[Kind]:
    return [kind for kind in kinds_in(*packages) if kind not in _OF_REWRITE]


SECTIONS = {
    "Findings of rewrite": _OF_REWRITE,
    "Findings of verify": _only_in("verify"),
    "Findings of breaking": _only_in("breaking"),
}
_WIDTH = 100


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="a rule or a finding")


def run(arguments: Namespace) -> int:
    paragraphs = _listing() if arguments.name is None else _description(arguments.name)
    put("\n\n".join(paragraphs) + "\n")
    return 0


def _listing() -> list[str]:
    sections = {"Rules": [(rule.name, rule.summary) for rule in catalogue.RULES]}
    for title, kinds in SECTIONS.items():
        sections[title] = [(kind.name, f"{kind.severity}: {kind.summary}") for kind in kinds]
    column = max(len(name) for rows in sections.values() for name, _ in rows) + 4
    paragraphs = []
    for title, rows in sections.items():
        lines = [_wrapped(text, f"  {name}".ljust(column)) for name, text in rows]
        paragraphs.append("\n".join([f"{title}:", *lines]))
    return [*paragraphs, "For more on one of them: tf-migrate explain NAME"]


def _description(name: str) -> list[str]:
    kinds = [kind for section in SECTIONS.values() for kind in section]
    paragraphs = []
    for rule in catalogue.RULES:
        if rule.name == name:
            texts = [rule.summary, *rule.description.strip().split("\n\n")]
            paragraphs += [f"{name} (rule)", *(t if "\n" in t else _wrapped(t) for t in texts)]
    for kind in kinds:
        if kind.name == name:
            paragraphs += [f"{name} ({kind.severity})", _wrapped(kind.summary)]
            paragraphs.append(_wrapped(kind.remedy, "What to do: "))
    if not paragraphs:
        names = [rule.name for rule in catalogue.RULES] + [kind.name for kind in kinds]
        raise UsageError(unknown("rule or finding", name, names))
    return paragraphs


def _wrapped(text: str, lead: str = "") -> str:
    return fill(
        text,
        _WIDTH,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_long_words=False,
        break_on_hyphens=False,
    )
