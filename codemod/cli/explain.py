"""`tf-migrate explain`"""

from argparse import ArgumentParser, Namespace
from textwrap import fill

from ..atlas import catalogue
from ..breaking import kinds as breaking_kinds
from ..engine import kinds as engine_kinds
from ..errors import UsageError, unknown
from ..findings import Kind
from ..terraform import dumps
from ..verify import kinds as verify_kinds
from ..workspace import kinds as workspace_kinds
from .output import put

SECTIONS: dict[str, tuple[Kind, ...]] = {
    "Findings of rewrite": catalogue.KINDS,
    "Findings about files": (*workspace_kinds.KINDS, *engine_kinds.KINDS, *dumps.KINDS),
    "Findings of verify": verify_kinds.KINDS,
    "Findings of breaking": breaking_kinds.KINDS,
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
