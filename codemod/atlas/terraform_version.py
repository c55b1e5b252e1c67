"""Checks that nothing holds Terraform too old to hand resources to their new types."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, reduce
from pathlib import Path

from ..findings import Finding, Kind, Location, Severity
from ..terraform.config.addresses import state_addresses
from ..terraform.config.declarations import Declarations
from ..terraform.config.module import Module
from ..terraform.config.versions import Range, Version, parse_range, required_versions
from ..terraform.readers.rewrite.draft import Conversion
from .cluster.schema import ADVANCED, LEGACY
from .context import PROVIDER, Context
from .pipelines import settings_for

TERRAFORM_VERSION = Kind(
    "terraform-version",
    Severity.ERROR,
    "required_version rules out every Terraform that can hand a resource to its new type.",
    "Upgrade Terraform and widen required_version: 1.8 or later for `moved`, 1.7 for `removed`"
    " and `import`.",
)
TERRAFORM_PINNED = Kind(
    "terraform-pinned",
    Severity.WARNING,
    "Terragrunt, a version manager or a pipeline selects a Terraform that cannot hand a resource to"
    " its new type.",
    "Raise it before the first plan: 1.8 or later for `moved`, 1.7 for `removed` and `import`.",
)
CALLERS_NEED_TERRAFORM = Kind(
    "callers-need-terraform",
    Severity.NOTE,
    "A published module now hands a resource to a new type, which older Terraform cannot do.",
    "Raise required_version, and say so in the release notes. Otherwise a caller learns it from a"
    " plan that fails.",
)

_MOVES, _FORGETS = (1, 8, 0), (1, 7, 0)
_PIN_FILES = {
    ".terraform-version": r"\A\s*(\S+)",
    ".tool-versions": r"(?m)^terraform[ \t]+(\S+)",
    **dict.fromkeys(("mise.toml", ".mise.toml"), r"(?m)^terraform *= *.(\d+\.[\d.]+)"),
}


def check_terraform_version(context: Context, new: Iterable[Conversion]) -> Iterator[Finding]:
    """Also after the rewrite, for as long as the blocks that need a newer Terraform are there."""
    needs = [need for module in context.modules for need in _of_blocks(module)]
    needs += (_needed_by(each, context) for each in new if is_handed_over(each))
    for module in context.modules if needs else ():
        for constraint in required_versions(module):
            if not constraint.admits.overlaps(Range(max(needs))):
                message = '"{}" rules out Terraform {}.{}'.format(constraint.text, *max(needs))
                yield TERRAFORM_VERSION.at(constraint.file.locate(constraint.node), message)
        if module.source.entry and not context.uses_opentofu:
            for where, text in (context.outer or context).once(_pin_finder)(module.source):
                if (admits := parse_range(text)) and not admits.overlaps(Range(max(needs))):
                    message = '"{}" rules out Terraform {}.{}'.format(text, *max(needs))
                    yield TERRAFORM_PINNED.at(where, message)


def advise_authors(context: Context, new: Iterable[Conversion]) -> Iterator[Finding]:
    """Where a published module admits a Terraform that is too old, and also one that is not."""
    handovers: dict[Module, list[Conversion]] = {}
    for each in filter(is_handed_over, new):
        handovers.setdefault(each.declaration.module.source, []).append(each)
    for module in (m for m in context.modules if m.source.is_published and not m.has_backend):
        if own := [each for part in module.source.code() for each in handovers.get(part, ())]:
            needed = max(_needed_by(each, context) for each in own)
            stated = list(required_versions(module))
            admits = reduce(Range.common, (each.admits for each in stated), Range())
            if admits.lowest < needed < admits.limit:
                places = [each.file.locate(each.node) for each in stated]
                message = 'this module now needs Terraform {0}.{1}: require ">= {0}.{1}"'
                where = places[0] if places else own[0].declaration.location
                yield CALLERS_NEED_TERRAFORM.at(where, message.format(*needed))


def _needed_by(handover: Conversion, context: Context) -> Version:
    is_moved = handover.declaration.type == LEGACY and context.syntax.moves_between_types
    return _MOVES if is_moved else _FORGETS


def _pin_finder(context: Context) -> Callable[[Module], list[tuple[Location, str]]]:
    return cache(lambda root: list(_pins(root, context)))


def _pins(root: Module, context: Context) -> Iterator[tuple[Location, str]]:
    """Those of pipelines and of Terragrunt, and the nearest of a version manager."""
    for setting in settings_for(root.folder, context.find_pipelines):
        if setting.version:
            yield setting.location, setting.version
    if root.terraform_constraint:
        yield root.terraform_constraint
    for folder in map(str, (root.folder, *root.folder.parents)):
        for name, pattern in _PIN_FILES.items():
            if (text := root.read_text(f"{folder}/{name}")) and (found := re.search(pattern, text)):
                yield Location(Path(folder, name), text.count("\n", 0, found.end()) + 1), found[1]
                return
        if any(root.read_text(f"{folder}/{mark}") is not None for mark in (".git", ".git/HEAD")):
            return


def is_handed_over(conversion: Conversion) -> bool:
    return conversion.declaration.keyword == "resource" and conversion.is_renamed


def _of_blocks(module: Declarations) -> Iterator[Version]:
    found = {(each.block.name, role, to.type) for each, role, to in state_addresses(module)}
    if {("moved", "from", LEGACY), ("moved", "to", ADVANCED)} <= found:
        yield _MOVES
    if any(block == "removed" and type.startswith(PROVIDER) for block, _, type in found):
        yield _FORGETS
