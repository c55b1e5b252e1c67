"""Report the arguments of provider 1.x that are left in a cluster in 2.x syntax.

Inside an object, Terraform drops a key that the provider does not know without a word. Moving the
key would change a running cluster, so that is left to a person. Target 2 only.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/migrate-to-advanced-cluster-2.0.md
"""

from collections.abc import Iterator
from functools import cached_property

from ...findings import Finding, Kind, Location, Severity
from ...hcl.syntax import nodes
from ...terraform.config.declarations import Declaration
from ...terraform.config.literals import literal_string, step_key
from ...terraform.config.refusal import INVALID_INPUT
from ...terraform.config.scope import Reference, Scope, field_name, references, through_locals
from ...terraform.readers.rewrite.draft import Draft
from ...terraform.values.known import Known
from ..cluster.conversion import ClusterConversion
from ..cluster.destinations import Place, destinations
from ..cluster.schema import ADVANCED, NODE_SPECS, OPTIONS_GONE_IN_2, SHARED_BLOCKS
from ..context import Context, is_in_blocks
from ..provider_schema import TESTED_RELEASE, fields_of
from ..removals import REMOVED_ARGUMENT
from ..rule import Rule

DEAD_KEY = Kind(
    "dead-key",
    Severity.ERROR,
    "An object in a cluster has a key that provider 2.x does not take there. Terraform drops it"
    " without a word, so it has no effect.",
    "Move it as the message says and read the plan, which may change the cluster. Or delete it.",
)

Names = tuple[str, ...]

_PASSING_ON = ("coalesce", "coalescelist", "concat", "flatten", "merge", "one", "tolist", "try")
_HOMES = {
    Place.REGION: "each region",
    Place.SPECS: "electable_specs and the other specs",
    Place.ELECTABLE: "electable_specs",
    Place.SCALING: "auto_scaling",
    Place.ROOT: "the resource itself",
}
_MENDED_BY_CONVERSION = ("num_shards", *OPTIONS_GONE_IN_2)


def _left_arguments(context: Context, draft: Draft) -> Iterator[Finding]:
    for module in (each for each in context.modules if not each.source.is_remote):
        for cluster in module.all("resource"):
            if cluster.type == ADVANCED and not is_in_blocks(cluster):
                is_converted = isinstance(draft.conversions.get(cluster), ClusterConversion)
                yield from _Search(cluster, context, is_converted).findings()


def _left_iterators(value: nodes.Expression, scope: Scope) -> Iterator[Finding]:
    """`region.value`, where the `dynamic` block that bound it has become a `for` expression."""
    for node, reference in references(value, scope):
        is_iterator = reference.kind == "resource" and reference.names[1] in ("key", "value")
        if is_iterator and not _is_declared(reference, scope):
            name = ".".join(reference.names)
            message = f"{name} belonged to a dynamic block: use the variable of the loop"
            yield INVALID_INPUT.at(scope.file.locate(node), message)


def _is_declared(resource: Reference, scope: Scope) -> bool:
    header = f'resource "{resource.names[0]}"'
    is_in_other_file = any(header in text for text in scope.module.source.unparsed)
    return is_in_other_file or resource.declaration(scope) is not None


class _Search:
    def __init__(self, cluster: Declaration, context: Context, is_converted: bool) -> None:
        self._cluster = cluster
        self._evaluator, self._is_converted = context.evaluator, is_converted
        self._fields = fields_of(ADVANCED, TESTED_RELEASE[2])
        self._parents = {path[:-1] for path in self._fields}
        self._searched: set[tuple[nodes.Expression, Names]] = set()

    def findings(self) -> Iterator[Finding]:
        cluster = self._cluster
        for second in [each for each in cluster.definitions if not each.file.is_override][1:]:
            message = f"{cluster.address} is declared twice: rename the one that was converted"
            yield INVALID_INPUT.at(second.location, message)
        for block in cluster.definitions:
            scope = Scope(cluster.module, block.file, cluster)
            for item in block.block.body.items:
                name, where = field_name(item), block.file.locate(item)
                is_mended = self._is_converted and name == "disk_size_gb"
                if (advice := self._advice((name,))) and not is_mended:
                    yield REMOVED_ARGUMENT.at(where, f"{name} is gone: {advice}")
                elif isinstance(item, nodes.Attribute):
                    yield from self._in_value(item.value, scope, (name,))
                    yield from _left_iterators(item.value, scope)
                elif name in SHARED_BLOCKS:
                    yield REMOVED_ARGUMENT.at(
                        where, f"{name} is written as `{name} = {{ ... }}` now"
                    )

    def _in_value(self, value: nodes.Expression, scope: Scope, at: Names) -> Iterator[Finding]:
        """`value` gives an object that stands at this path, or a list of them."""
        node, scope = through_locals(value, scope)
        if at not in self._parents or (node, at) in self._searched:
            return
        self._searched.add((node, at))
        parts: list[nodes.Expression] = []
        match node:
            case nodes.Object():
                for item in node.items:
                    if name := literal_string(item.key):
                        if scope.owner or name not in self._names_read:
                            yield from self._of_key((*at, name), scope.file.locate(item))
                        yield from self._in_value(item.value, scope, (*at, name))
            case nodes.Tuple():
                parts = node.items
            case nodes.Conditional():
                parts = [node.then, node.otherwise]
            case nodes.For(key=None):
                parts, scope = [node.value], scope.inside_for(node)
            case nodes.Call(name=function) if function in _PASSING_ON:
                parts = node.arguments
            case _:
                known = self._evaluator.known(node, scope)
                yield from self._in_known(known, at, scope.file.locate(node))
        for part in parts:
            yield from self._in_value(part, scope, at)

    def _in_known(self, known: Known, at: Names, where: Location) -> Iterator[Finding]:
        if at not in self._parents:
            return
        if self._fields[at].shape == "list" and not known.members.names:
            known = known.each()
        for name in known.members:
            member = known.member(name)
            if (member.open or member.seen != {None}) and name not in self._names_read:
                yield from self._of_key((*at, name), where)
                yield from self._in_known(member, (*at, name), where)

    @cached_property
    def _names_read(self) -> set[str]:
        """A local or a variable may hold such a key for the code to read, as in `region.nodes`."""
        blocks = [each.block.body for each in self._cluster.definitions]
        values = [each.value for body in blocks for each in body.attributes()]
        values += [
            each.value for found in self._cluster.module.locals.values() for _, each in found
        ]
        steps = (node for value in values for node in value.walk() if isinstance(node, nodes.Step))
        return {key for key in map(step_key, steps) if isinstance(key, str)}

    def _of_key(self, path: Names, where: Location) -> Iterator[Finding]:
        is_mended = self._is_converted and path[-1] in _MENDED_BY_CONVERSION
        if (advice := self._advice(path)) and not is_mended:
            yield DEAD_KEY.at(where, f"{path[-1]} has no effect in {path[-2]}: {advice}")

    def _advice(self, path: Names) -> str | None:
        """None if the name is in its place, or is new to us and may be from a later release."""
        name = path[-1]
        if path in self._fields:
            return None
        if name in NODE_SPECS:
            return f"write it as node_count in {NODE_SPECS[name]}"
        if name in ("regions_config", "bi_connector"):
            return (
                f"its name is {'region_configs' if name == 'regions_config' else name + '_config'}"
            )
        place, new_name = destinations(2).get(name, (None, ""))
        if place is Place.SHARDS:
            return "repeat the replication spec once for each shard"
        if place is Place.NOWHERE or name in OPTIONS_GONE_IN_2:
            return "remove it"
        if place:
            return f"write it as {new_name} in {_HOMES[place]}"
        homes = [
            each[:-1] for each, facts in self._fields.items() if each[-1] == name and facts.settable
        ]
        if homes and len(path) > 1:
            return f"it belongs in {' or '.join(h[-1] if h else _HOMES[Place.ROOT] for h in homes)}"
        return None


RULE = Rule(order=45, reports=_left_arguments, after_migration=True)
