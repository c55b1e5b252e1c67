"""Version constraints, and where a module states them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ...hcl.nodes import Expression, Object
from .declarations import Declarations
from .literals import literal_string
from .module import SourceFile

Version = tuple[int, int, int]

NEWEST: Version = (10**9, 0, 0)
_CLAUSE = re.compile(r"\s*(~>|[<>!]?=|[<>])?\s*v?(\d{1,9}(?:\.\d{1,9}){0,2})(?:[-+][\w.+-]*)?\s*")


@dataclass(frozen=True, slots=True)
class Range:
    """From `lowest` up to, but not including, `limit`. Versions excluded by `!=` stay inside."""

    lowest: Version = (0, 0, 0)
    limit: Version = NEWEST

    def overlaps(self, other: "Range") -> bool:
        return max(self.lowest, other.lowest) < min(self.limit, other.limit)

    def within(self, other: "Range") -> bool:
        return other.lowest <= self.lowest and self.limit <= other.limit

    @property
    def is_pin(self) -> bool:
        return self.limit == _next(self.lowest, 2)


@dataclass(frozen=True, slots=True)
class Constraint:
    file: SourceFile
    node: Expression
    text: str
    admits: Range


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


def required_versions(module: Declarations) -> Iterator[Constraint]:
    for definition in module.definitions("terraform"):
        if attribute := definition.block.body.attribute("required_version"):
            yield from _constraint(definition.file, attribute.value)


def provider_constraints(module: Declarations, provider: str) -> Iterator[Constraint]:
    """From `required_providers`, and from the deprecated `version` of a `provider` block."""
    names = {provider}
    for file, name, settings in provider_requirements(module, provider):
        names.add(name)
        if "version" in settings:
            yield from _constraint(file, settings["version"])
    for definition in module.definitions("provider"):
        block = definition.block
        version = block.body.attribute("version")
        if version and block.labels and block.labels[0].value in names:
            yield from _constraint(definition.file, version.value)


def provider_requirements(
    module: Declarations, provider: str
) -> Iterator[tuple[SourceFile, str, dict[str | None, Expression]]]:
    """The entries of `required_providers` for a provider, whatever their local name."""
    for definition in module.definitions("terraform"):
        for block in definition.block.body.blocks("required_providers"):
            for entry in block.body.attributes():
                settings: dict[str | None, Expression] = {"version": entry.value}
                if isinstance(entry.value, Object):
                    settings = {literal_string(item.key): item.value for item in entry.value.items}
                source = literal_string(settings["source"]) if "source" in settings else None
                if (source or entry.name).rpartition("/")[2].lower() == provider:
                    yield definition.file, entry.name, settings


def locked_version(module: Declarations, provider: str) -> Version | None:
    pattern = rf'provider\s+"[^"]*/{re.escape(provider)}"\s*\{{\s*version\s*=\s*"([^"]*)"'
    found = re.search(pattern, module.source.lock_file or "")
    locked = parse_range(found[1]) if found else None
    return locked.lowest if locked else None


def _constraint(file: SourceFile, node: Expression) -> Iterator[Constraint]:
    text = literal_string(node)
    if text is not None and (admits := parse_range(text)):
        yield Constraint(file, node, text, admits)


def _next(version: Version, position: int) -> Version:
    major, minor, patch = version
    return [(major + 1, 0, 0), (major, minor + 1, 0), (major, minor, patch + 1)][position]
