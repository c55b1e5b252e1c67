"""`tf-migrate explain`"""

from argparse import ArgumentParser, Namespace

from ..atlas import catalogue
from ..errors import UsageError, unknown
from ..findings import Kind, kinds_in
from ..migration.settings import REWRITE_PACKAGES
from ..report.wording import wrapped
from .output import put

_PACKAGES = {
    "Findings of rewrite": REWRITE_PACKAGES,
    "Findings of verify": ("verify",),
    "Findings of plan and status": ("roots",),
    "Findings of breaking": ("breaking",),
}


def _sections() -> dict[str, list[Kind]]:
    """A finding that several commands give is listed with the first."""
    sections: dict[str, list[Kind]] = {}
    for title, packages in _PACKAGES.items():
        listed = {kind for kinds in sections.values() for kind in kinds}
        sections[title] = [kind for kind in kinds_in(*packages) if kind not in listed]
    return sections


SECTIONS = _sections()


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="a rule or a finding")


def run(arguments: Namespace) -> int:
    paragraphs = _listing() if arguments.name is None else _description(arguments.name)
    put("\n\n".join(paragraphs) + "\n")
    return 0


def _listing() -> list[str]:
    sections = {"Rules": [(rule.name, rule.summary) for rule in catalogue.all_rules()]}
    for title, kinds in SECTIONS.items():
        sections[title] = [(kind.name, f"{kind.severity}: {kind.summary}") for kind in kinds]
    column = max(len(name) for rows in sections.values() for name, _ in rows) + 4
    paragraphs = []
    for title, rows in sections.items():
        lines = [wrapped(text, f"  {name}".ljust(column)) for name, text in rows]
        paragraphs.append("\n".join([f"{title}:", *lines]))
    return [*paragraphs, "For more on one of them: tf-migrate explain NAME"]


def _description(name: str) -> list[str]:
    kinds = [kind for section in SECTIONS.values() for kind in section]
    paragraphs = []
    for rule in catalogue.all_rules():
        if rule.name == name:
            texts = [rule.summary, *rule.description.strip().split("\n\n")]
            paragraphs += [f"{name} (rule)", *(t if "\n" in t else wrapped(t) for t in texts)]
    for kind in kinds:
        if kind.name == name:
            paragraphs += [f"{name} ({kind.severity})", wrapped(kind.summary)]
            paragraphs.append(wrapped(kind.remedy, "What to do: "))
    if not paragraphs:
        names = [rule.name for rule in catalogue.all_rules()] + [kind.name for kind in kinds]
        raise UsageError(unknown("rule or finding", name, names))
    return paragraphs
