"""What keeps a whole group of modules on its old provider, because it cannot change."""

import re
from collections.abc import Iterator, Mapping

from ..findings import Finding, Location
from ..terraform.config.declarations import Declaration
from ..terraform.config.refusal import FROZEN_FILE, JSON_FILE
from .cluster.schema import ADVANCED, LEGACY
from .context import Context
from .findings import HELD_BACK
from .rules.provider_version import READS_RESULT, outdated_constraints

_JSON_CLUSTER = re.compile(rf'"({LEGACY}|{ADVANCED})s?"\s*:')
_REMOVED_IN_1_12 = ("provider_backup_enabled", "bi_connector")


def json_clusters(context: Context) -> Iterator[tuple[Finding, bool]]:
    """Each cluster in JSON that has to change, and whether the target cannot read it."""
    target = context.options.target
    for module in context.modules:
        for path, text in module.source.json_files.items():
            for found in _JSON_CLUSTER.finditer(text):
                is_advanced = found[1] == ADVANCED
                is_old = '"num_shards"' in text or (target == 2 and not context.requires_2)
                if is_old or not is_advanced:
                    where = Location(path, text.count("\n", 0, found.start()) + 1)
                    finding = JSON_FILE.at(where, f"{path.name} declares a {found[1]}")
                    yield finding, is_advanced and target == 2


def unreadable_leftovers(context: Context, left: Mapping[Declaration, str]) -> Iterator[Finding]:
    """Clusters that stay as they are, in a form that the target provider does not read.

    Each comes with words for the reason, unless an error of its own gives that.
    """
    for declaration, reason in left.items():
        bodies = [definition.block.body for definition in declaration.definitions]
        is_ancient = any(item.name in _REMOVED_IN_1_12 for body in bodies for item in body.items)
        is_advanced = declaration.type in (ADVANCED, ADVANCED + "s")
        if (is_advanced and context.options.target == 2) or is_ancient:
            message = f"{declaration.address} stays in a form that the new provider does not read"
            yield HELD_BACK.at(declaration.location, message + reason)


def frozen_constraints(context: Context) -> Iterator[Finding]:
    wanted = READS_RESULT[context.options.target]
    for constraint in outdated_constraints(context):
        file = constraint.file
        if file.frozen and not constraint.admits.overlaps(wanted):
            message = (
                f'"{constraint.text}" rules out the target, and {file.path.name} {file.frozen}'
            )
            yield FROZEN_FILE.at(file.locate(constraint.node), message)
