"""Make provider constraints admit only versions that read the result.

Adds no constraint where there is none, and never edits a lock file or required_version.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/2.0.0-upgrade-guide.md
"""

import re
from collections.abc import Iterator

from ...findings import Finding, Kind, Location, Severity
from ...hcl import code
from ...result import Change
from ...terraform.config.addresses import state_addresses
from ...terraform.config.declarations import Declarations
from ...terraform.config.literals import literal_string
from ...terraform.config.versions import (
    Constraint,
    Range,
    locked_version,
    parse_range,
    provider_constraints,
    provider_requirements,
    required_versions,
)
from ...terraform.readers.draft import Draft
from ..cluster.schema import ADVANCED, LEGACY
from ..context import PROVIDER, VERSION_2, Context
from ..rule import Rule

RULE = Rule(order=1000, targets=(1, 2))  # migrate.py runs it last, once the rest is settled.

TERRAFORM_VERSION = Kind(
    "terraform-version",
    Severity.ERROR,
    "required_version rules out every Terraform that can hand a cluster to its new type.",
    "Upgrade Terraform and widen required_version: 1.8 or later for `moved`, 1.7 for `removed`"
    " and `import`.",
)
NO_CONSTRAINT = Kind(
    "no-provider-constraint",
    Severity.WARNING,
    "The module does not say which provider versions read it.",
    "Add a version to required_providers, and run `terraform init -upgrade`.",
)
CONSTRAINT_KEPT = Kind(
    "constraint-kept",
    Severity.WARNING,
    "A provider constraint admits versions that do not read the result, and was left as it is.",
    "Change it as the message says, and run `terraform init -upgrade`.",
)
UPGRADE_IN_STEPS = Kind(
    "upgrade-in-steps",
    Severity.WARNING,
    "This is a long jump between provider versions. 2.x cannot read the state of an advanced"
    " cluster from before 1.8, and 1.16 to 1.20 made breaking changes of their own.",
    "First apply the old configuration on provider 1.41 until its plan is empty.",
)
PROVIDER_ADDRESS = Kind(
    "provider-address",
    Severity.WARNING,
    "The provider has moved to mongodb/mongodbatlas, and the state still names the old address.",
    "Run `terraform state replace-provider` with the old address and the new one.",
)

READS_RESULT = {1: Range((1, 18, 0), (2, 0, 0)), 2: VERSION_2}
_RANGES = {1: "~> 1.41", 2: "~> 2.0"}
_PINS = {1: "1.41.1", 2: "2.16.0"}
_LATE_ENOUGH = (1, 20, 0)
_OLD_SOURCE = "terraform-providers/mongodbatlas"
_JSON_VERSION = re.compile(rf'"{PROVIDER}"\s*:\s*\{{[^{{}}]*"version"\s*:\s*"([^"]*)"')


def outdated_constraints(context: Context) -> list[Constraint]:
    wanted = READS_RESULT[context.options.target]
    if context.options.target == 1 and context.requires_2:
        return []  # Never a downgrade.
    return [each for each in context.constraints if not each.admits.within(wanted)]


def update_constraints(context: Context, draft: Draft) -> Iterator[Change | Finding]:
    target = context.options.target
    for constraint in outdated_constraints(context):
        file, where = constraint.file, constraint.file.locate(constraint.node)
        text = (_PINS if constraint.admits.is_pin else _RANGES)[target]
        if file.frozen:
            message = f'{file.path.name} {file.frozen}: change "{constraint.text}" to "{text}"'
            yield CONSTRAINT_KEPT.at(where, message)
        else:
            draft.editor(file).replace(constraint.node, code.string(text))
            message = f'the provider constraint "{constraint.text}" is now "{text}"'
            yield Change("provider-version", where, message)
    for module in context.modules:
        for file, _, settings in provider_requirements(module, PROVIDER):
            source = settings.get("source")
            if source and (literal_string(source) or "").endswith(_OLD_SOURCE) and not file.frozen:
                draft.editor(file).replace(source, code.string(f"mongodb/{PROVIDER}"))
                yield PROVIDER_ADDRESS.at(file.locate(source), f"it was {_OLD_SOURCE}")
        for path, json in module.source.json_files.items():
            found = _JSON_VERSION.search(json)
            if (
                found
                and (admits := parse_range(found[1]))
                and not admits.within(READS_RESULT[target])
            ):
                where = Location(path, json.count("\n", 0, found.start(1)) + 1)
                yield CONSTRAINT_KEPT.at(where, f'change "{found[1]}" to "{_RANGES[target]}"')


def advise_on_versions(module: Declarations, where: Location, target: int) -> Iterator[Finding]:
    """For a module in which something was converted."""
    constraints = list(provider_constraints(module, PROVIDER))
    if not constraints and not any(map(_JSON_VERSION.search, module.source.json_files.values())):
        yield NO_CONSTRAINT.at(where, f'the result needs version = "{_RANGES[target]}"')
    locked = locked_version(module, PROVIDER)
    if locked and locked < _LATE_ENOUGH and not READS_RESULT[target].lowest <= locked:
        lock_file = Location(module.source.folder / ".terraform.lock.hcl")
        yield UPGRADE_IN_STEPS.at(lock_file, f"the lock file has {'.'.join(map(str, locked))}")
    for constraint in constraints if not locked else ():
        if constraint.admits.limit <= _LATE_ENOUGH and not constraint.admits.within(
            READS_RESULT[target]
        ):
            where = constraint.file.locate(constraint.node)
            yield UPGRADE_IN_STEPS.at(where, f'the constraint was "{constraint.text}"')


def check_terraform_version(context: Context, has_new_handover: bool) -> Iterator[Finding]:
    """Also after the rewrite, for as long as the blocks that need a newer Terraform are there."""
    needed = (1, 8, 0) if context.options.target == 2 else (1, 7, 0)
    if has_new_handover or any(map(_has_handover, context.modules)):
        for constraint in (each for m in context.modules for each in required_versions(m)):
            if not constraint.admits.overlaps(Range(needed)):
                message = f'"{constraint.text}" rules out Terraform {needed[0]}.{needed[1]}'
                yield TERRAFORM_VERSION.at(constraint.file.locate(constraint.node), message)


def _has_handover(module: Declarations) -> bool:
    found = {
        (each.block.name, role, address.type) for each, role, address in state_addresses(module)
    }
    is_moved = {("moved", "from", LEGACY), ("moved", "to", ADVANCED)} <= found
    return is_moved or ("removed", "from", LEGACY) in found
