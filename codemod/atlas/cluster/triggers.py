"""What an update of a cluster sets off, even an update that changes nothing in Atlas."""

from collections.abc import Iterator
from typing import NamedTuple

from ...findings import Finding, Kind, Location, Severity
from ...hcl.syntax.nodes import Body, Expression, GetAttr, Tuple
from ...terraform.config.declarations import Declaration
from ...terraform.config.scope import Scope, references, resolve

UPDATE_TRIGGERS = Kind(
    "update-triggers",
    Severity.ERROR,
    "The first plan updates this cluster without changing it. That would still replace a resource"
    " or run an action.",
    "In replace_triggered_by, name the attributes that matter, such as the cluster's cluster_id."
    " Or take the trigger out until the migration is applied. Then run again.",
)


class Trigger(NamedTuple):
    location: Location
    effect: str


def fired_triggers(cluster: Declaration, cause: str) -> Iterator[Finding]:
    """`cause` says why the first plan updates the cluster."""
    for where, effect in (*_replacements(cluster), *_actions(cluster)):
        yield UPDATE_TRIGGERS.at(where, f"{cause}, and its update would {effect}")


def deferred_reads(cluster: Declaration) -> Iterator[Declaration]:
    """The data sources that name the cluster. Terraform reads them only after its update."""
    for data in cluster.module.all("data"):
        for file, _, block in data.definitions:
            attributes = Scope(cluster.module, file, data).attributes(block.body)
            named = (
                reference.declaration(scope)
                for attribute, scope, _ in attributes
                for _, reference in references(attribute.value, scope)
            )
            if cluster in named:
                yield data


def _replacements(cluster: Declaration) -> Iterator[Trigger]:
    """An entry that names an attribute compares its values, and so does not fire."""
    for other in cluster.module.all("resource"):
        found = other.lifecycle_argument("replace_triggered_by")
        if not found or not isinstance(found[1], Tuple):
            continue
        scope = Scope(cluster.module, found[0], other)
        for entry in found[1].items:
            if _names_whole(entry, scope, cluster):
                yield Trigger(scope.file.locate(entry), f"replace {other.address}")


def _names_whole(entry: Expression, scope: Scope, cluster: Declaration) -> bool:
    reference = resolve(entry, scope)
    if not reference or reference.declaration(scope) is not cluster:
        return False
    steps = reference.rest
    return len(steps) <= cluster.is_repeated and not any(isinstance(s, GetAttr) for s in steps)


def _actions(cluster: Declaration) -> Iterator[Trigger]:
    for file, _, block in cluster.definitions:
        for lifecycle in block.body.blocks("lifecycle"):
            for trigger in lifecycle.body.blocks("action_trigger"):
                if _runs_on_update(trigger.body, file.document.text):
                    yield Trigger(file.locate(trigger), "run these actions")


def _runs_on_update(trigger: Body, text: str) -> bool:
    events = trigger.attribute("events")
    return events is not None and "_update" in text[events.start : events.end]
