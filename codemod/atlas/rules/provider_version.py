"""Make provider constraints admit only versions that read the result.

A constraint keeps its style, and a pin becomes the newest release that the result was tested on. A
requirement without a version gets one. A module that needs no change keeps a constraint that admits
the target. A lock file or required_version is never edited.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/2.0.0-upgrade-guide.md
"""

from collections.abc import Iterator

from ...findings import Finding, Kind, Location, Severity
from ...terraform.config.versions import (
    Version,
    locked_version,
    provider_constraints,
)
from ..context import PROVIDER, Context
from ..rule import Rule

UPGRADE_IN_STEPS = Kind(
    "upgrade-in-steps",
    Severity.NOTE,
    "This is a long jump between provider versions. 2.x cannot read the state of an advanced"
    " cluster from before 1.8, and 1.16 to 1.20 made breaking changes of their own.",
    "First apply the old configuration on provider 1.41 until its plan is empty. If 1.41 does not"
    " read it, rewrite it with --target 1 for that step.",
)
_LATE_ENOUGH = (1, 20, 0)


def _long_jump(context: Context) -> Iterator[Finding]:
    if context.options.target == 1:
        return
    places: list[tuple[Location, str]] = []
    for module in context.modules:
        locked: Version | None = locked_version(module, PROVIDER)
        if locked and locked < _LATE_ENOUGH:
            lock_file = Location(module.source.folder / ".terraform.lock.hcl")
            places.append((lock_file, f"is locked at {'.'.join(map(str, locked))}"))
        for each in provider_constraints(module, PROVIDER) if not locked else ():
            if each.admits.limit <= _LATE_ENOUGH:
                places.append((each.file.locate(each.node), f'was held to "{each.text}"'))
    for where, cause in places[:1]:
        advice = "apply the old configuration on 1.41 first"
        yield UPGRADE_IN_STEPS.at(where, f"the provider {cause}: {advice}")


# The edits are in constraints.py, since they come last, once it is known what else has changed.
RULE = Rule(order=1000, targets=(1, 2), advises=_long_jump)
