"""Version constraints, and where a module states them."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from ...hcl.syntax.nodes import Expression, Number, Template, Text
from ..dumps.providers import lock_entry
from .declarations import Declarations, Definition, Requirement
from .literals import unwrapped
from .module import SourceFile

Version = tuple[int, int, int]

NEWEST: Version = (10**9, 0, 0)
_CLAUSE = re.compile(r"\s*(~>|[<>!]?=|[<>])?\s*v?(\d{1,9}(?:\.\d{1,9}){0,2})(?:[-+][\w.+-]*)?\s*")


class Range(Struct, frozen=True):
    """From `lowest` up to, but not including, `limit`. Versions excluded by `!=` stay inside."""

    lowest: Version = (0, 0, 0)
    limit: Version = NEWEST

    def overlaps(self, other: "Range") -> bool:
        return max(self.lowest, other.lowest) < min(self.limit, other.limit)

    def within(self, other: "Range") -> bool:
        return other.lowest <= self.lowest and self.limit <= other.limit

    def holds(self, version: Version) -> bool:
        return self.lowest <= version < self.limit

    def common(self, other: "Range") -> "Range":
        return Range(max(self.lowest, other.lowest), min(self.limit, other.limit))


class Constraint(Struct, frozen=True):
    file: SourceFile
    node: Expression
    text: str
    admits: Range


@lru_cache
def parse_range(text: str) -> Range | None:
    lowest, limit = Range().lowest, NEWEST
    for clause in text.split(","):
        found = _CLAUSE.fullmatch(clause)
        if found is None:
            return None
        numbers = [int(part) for part in found[2].split(".")]
        major, minor, patch = (*numbers, 0, 0)[:3]
        version, after = (major, minor, patch), (major, minor, patch + 1)
        start, end = {
            "=": (version, after),
            "!=": (lowest, limit),
            ">": (after, limit),
            ">=": (version, limit),
            "<": (lowest, version),
            "<=": (lowest, after),
            "~>": (version, _next(version, max(len(numbers) - 2, 0))),
        }[found[1] or "="]
        lowest, limit = max(lowest, start), min(limit, end)
    return Range(lowest, limit)


def restyled(text: str, wanted: Range, floor: Version, release: Version) -> str:
    """The constraint that admits only `wanted`, as the author of `text` would write it.

    A range starts at `floor`, and whatever names one release or its patches names `release`:
    `>= 1.3, < 2.0` becomes `>= 2.0, < 3.0`, `~> 1.3.0` becomes `~> 2.12.0`, and `1.3.0` `2.12.0`.
    """
    clauses = [found for each in text.split(",") if (found := _CLAUSE.fullmatch(each))]
    separator = "," if "," in text and ", " not in text else ", "

    def spelled(like: re.Match[str], operator: str, version: Version, least: int = 1) -> str:
        gap = like.string[like.end(1) : like.start(2)].rstrip("v") if like[1] else ""
        needed = max((at + 1 for at, number in enumerate(version) if number), default=1)
        length = max(like[2].count(".") + 1, needed, least)
        return operator + gap + ".".join(map(str, version[:length]))

    for clause in clauses:
        if clause[1] in (None, "="):
            return spelled(clause, clause[1] or "", release, 3)
        if clause[1] == "~>":
            is_patch = clause[2].count(".") == 2
            return spelled(clause, "~>", release if is_patch else (*floor[:2], 0))
    lower = next((each for each in clauses if each[1] in (">", ">=")), None)
    upper = next((each for each in clauses if each[1] in ("<", "<=")), None)
    admits = parse_range(text) or Range()
    like = lower or upper or clauses[0]
    is_late_enough = lower and wanted.holds(admits.lowest)
    parts = [lower[0].strip() if lower and is_late_enough else spelled(like, ">=", floor)]
    if upper and floor < admits.limit <= wanted.limit and admits.limit > release:
        parts.append(upper[0].strip())
    elif upper or wanted.limit != NEWEST:
        parts.append(spelled(upper or like, "<", _next(floor, 0)))
    excluded = (each[0].strip() for each in clauses if each[1] == "!=")
    return separator.join([*parts, *(e for e in excluded if wanted.holds(parse_version(e[2:])))])


def parse_version(text: str) -> Version:
    return (parse_range(text) or Range()).lowest


def required_versions(module: Declarations) -> Iterator[Constraint]:
    """Those in force: an override file's replaces all that came before it."""
    found: list[tuple[SourceFile, Expression]] = []
    for definition in module.definitions("terraform"):
        if attribute := definition.block.body.attribute("required_version"):
            file = definition.file
            earlier = (each for each in found if each[0] is file or not file.is_override)
            found = [*earlier, (file, attribute.value)]
    return filter(None, (read_constraint(*each) for each in found))


def provider_requirements(module: Declarations, provider: str) -> Iterator[Requirement]:
    return (each for each in module.requirements if each.provider == provider)


def local_names(module: Declarations, provider: str) -> set[str]:
    return {provider, *(each.entry.name for each in provider_requirements(module, provider))}


def provider_blocks(module: Declarations, provider: str) -> Iterator[Definition]:
    """Those that configure a provider, whatever its local name."""
    definitions = list(module.definitions("provider"))
    names = local_names(module, provider) if definitions else ()
    for definition in definitions:
        if definition.block.labels and definition.block.labels[0].value in names:
            yield definition


def written_versions(
    module: Declarations, provider: str
) -> Iterator[tuple[SourceFile, Expression]]:
    """From `required_providers`, and from the deprecated `version` of a `provider` block."""
    for each in provider_requirements(module, provider):
        if each.version:
            yield each.file, each.version
    for definition in provider_blocks(module, provider):
        if version := definition.block.body.attribute("version"):
            yield definition.file, version.value


def provider_constraints(module: Declarations, provider: str) -> Iterator[Constraint]:
    """The written versions that can be read."""
    return filter(None, (read_constraint(*each) for each in written_versions(module, provider)))


def read_constraint(file: SourceFile, node: Expression) -> Constraint | None:
    """Terraform also takes a heredoc, and outside an object a bare number."""
    match unwrapped(node):
        case Number(text=text):
            pass
        case Template(parts=parts) if all(isinstance(part, Text) for part in parts):
            text = "".join(part.value for part in parts if isinstance(part, Text)).strip()
        case _:
            return None
    admits = parse_range(text)
    return Constraint(file, node, text, admits) if admits else None


def locked_version(module: Declarations, provider: str) -> Version | None:
    entry = lock_entry(module.source.lock_file or "", provider)
    locked = entry and parse_range(entry.version)
    return locked.lowest if locked else None


def _next(version: Version, position: int) -> Version:
    major, minor, patch = version
    return [(major + 1, 0, 0), (major, minor + 1, 0), (major, minor, patch + 1)][position]
