"""Checks that required_version admits a Terraform that can hand resources to their new types."""

from collections.abc import Iterable, Iterator

from ..findings import Finding, Kind, Severity
from ..terraform.config.addresses import state_addresses
from ..terraform.config.declarations import Declarations
from ..terraform.config.versions import Range, Version, required_versions
from ..terraform.readers.draft import Conversion
from .cluster.schema import ADVANCED, LEGACY
from .context import PROVIDER, Context

TERRAFORM_VERSION = Kind(
    "terraform-version",
    Severity.ERROR,
    "required_version rules out every Terraform that can hand a resource to its new type.",
    "Upgrade Terraform and widen required_version: 1.8 or later for `moved`, 1.7 for `removed`"
    " and `import`.",
)

_MOVES, _FORGETS = (1, 8, 0), (1, 7, 0)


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


def is_handed_over(conversion: Conversion) -> bool:
    return conversion.declaration.keyword == "resource" and conversion.is_renamed


def _of_blocks(module: Declarations) -> Iterator[Version]:
    found = {(each.block.name, role, to.type) for each, role, to in state_addresses(module)}
    if {("moved", "from", LEGACY), ("moved", "to", ADVANCED)} <= found:
        yield _MOVES
    if any(block == "removed" and type.startswith(PROVIDER) for block, _, type in found):
        yield _FORGETS
