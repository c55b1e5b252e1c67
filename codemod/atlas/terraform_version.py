"""Checks that required_version admits a Terraform that can hand resources to their new types."""

import re
from collections.abc import Iterable, Iterator

from ..findings import Finding, Kind, Location, Severity
from ..terraform.config.addresses import state_addresses
from ..terraform.config.declarations import Declarations
from ..terraform.config.module import Module
from ..terraform.config.versions import Range, Version, parse_range, required_versions
from ..terraform.readers.rewrite.draft import Conversion
from .cluster.schema import ADVANCED, LEGACY
from .context import PROVIDER, Context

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
    "Terragrunt or a version manager selects a Terraform that cannot hand a resource to its new"
    " type.",
    "Raise it before the first plan: 1.8 or later for `moved`, 1.7 for `removed` and `import`.",
)

_MOVES, _FORGETS = (1, 8, 0), (1, 7, 0)
_PIN_FILES = {
    ".terraform-version": re.compile(r"\A\s*(\S+)"),
    ".tool-versions": re.compile(r"^terraform[ \t]+(\S+)", re.MULTILINE),
}


def check_terraform_version(context: Context, new: Iterable[Conversion]) -> Iterator[Finding]:
    """Also after the rewrite, for as long as the blocks that need a newer Terraform are there."""
    needs = [need for module in context.modules for need in _of_blocks(module)]
    for conversion in filter(is_handed_over, new):
        is_moved = conversion.declaration.type == LEGACY and context.syntax.moves_between_types
        needs.append(_MOVES if is_moved else _FORGETS)
    for module in context.modules if needs else ():
        for constraint in required_versions(module):
            if not constraint.admits.overlaps(Range(max(needs))):
                message = '"{}" rules out Terraform {}.{}'.format(constraint.text, *max(needs))
                yield TERRAFORM_VERSION.at(constraint.file.locate(constraint.node), message)
        if module.source.entry and not context.uses_opentofu:
            for where, text in _pins(module.source):
                if (admits := parse_range(text)) and not admits.overlaps(Range(max(needs))):
                    message = '"{}" rules out Terraform {}.{}'.format(text, *max(needs))
                    yield TERRAFORM_PINNED.at(where, message)


def _pins(root: Module) -> Iterator[tuple[Location, str]]:
    """Terragrunt's, and the nearest of a version manager's within the checkout."""
    if root.terraform_constraint:
        yield root.terraform_constraint
    for folder in (root.folder, *root.folder.parents):
        for name, pattern in _PIN_FILES.items():
            if found := pattern.search(root.read_text(f"{folder}/{name}") or ""):
                line = found.string.count("\n", 0, found.end()) + 1
                yield Location(folder / name, line), found[1]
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
