"""The reads that both cluster types have."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial

from ....hcl.edit import code
from ....hcl.edit.code import Code, Form
from ....hcl.edit.loops import LoopVariables
from ....hcl.syntax.nodes import Attribute, Expression
from ....terraform.blocks.members import Member, Origin, find_field
from ....terraform.config.scope import Scope, local_value, references
from ....terraform.readers.flow.kept import KEPT
from ....terraform.readers.flow.views import (
    EVERYTHING,
    Caveat,
    ChangedValue,
    Leaving,
    Listed,
    Mapper,
    NullWhenEmpty,
    Pairs,
    Read,
    Reading,
    Record,
    Single,
    gone,
    noted,
    restore,
    same,
)
from ...context import PROVIDER
from ..schema import OPTIONS_GONE_IN_2
from ..syntax import Syntax
from .findings import VALUE_CHANGES

PER_SHARD = "use_replication_spec_per_shard"
NO_SWITCH = gone(f"provider 2.x has no {PER_SHARD}: it always gives one spec for each shard")
UNCHANGED = Record({}, None, Leaving.PASS)

# Each was a map from the id of an AWS endpoint to what private_endpoint has under this name.
_PRIVATE_LINKS = {
    "aws_private_link": "connection_string",
    "aws_private_link_srv": "srv_connection_string",
}


class ClusterView(Record):
    """Many attributes of the cluster itself are now those of its first region."""

    def shortened(self, read: Code, was: Code) -> Code:
        def named(part: Code) -> Code | None:
            match part:
                case Code(Form.NAMED):
                    return part
                case Code(Form.INDEX, _, [Code(Form.ATTRIBUTE, "region_configs"), _]):
                    return as_local(part, "primary_region")
            return None

        is_authors = any(part.name == "replication_specs" for part in was.walk())
        return read if is_authors else read.rewritten(named)


class EncodedId(ChangedValue):
    """The `id` of a 1.x resource, which encodes several names and is not the cluster's id."""

    def __init__(self, cluster: Code, more: Mapping[str, Code], has_secrets: bool) -> None:
        names = {"cluster_id": "cluster_id", "cluster_name": "name", "project_id": "project_id"}
        parts = code.object_of({**{key: cluster.attr(n) for key, n in names.items()}, **more})
        part = LoopVariables("value", "key")
        key, value = (code.call("base64encode", each) for each in (part.key, part.value))
        encoded = part.to_list(parts, code.string(key, ":", value))
        old = code.call("join", code.string("-"), encoded)
        if has_secrets:  # The provider computed it, so it was not sensitive.
            old = code.call("nonsensitive", code.call("sensitive", old))
        super().__init__(as_local(old, "old_id", KEPT))


def has_secrets_in_id(members: Sequence[Member]) -> bool:
    fields = (find_field(members, name) for name in ("project_id", "name", "provider_name"))
    return any(
        field.term.known.sensitive or _may_hide_secret(field.origin) for field in fields if field
    )


def _may_hide_secret(argument: Origin) -> bool:
    """Whether it comes from a caller that was not scanned, another module or another provider."""
    if not isinstance(argument.item, Attribute) or not argument.scope:
        return False
    pending, seen = [(argument.item.value, argument.scope)], set[Expression]()
    while pending:
        node, scope = pending.pop()
        module = scope.module
        for _, reference in () if node in seen else references(node, scope):
            kind, name = reference.kind, reference.names[0] if reference.names else ""
            is_foreign = kind in ("resource", "data") and not name.startswith(PROVIDER)
            if is_foreign or kind == "module" or (kind == "var" and module.has_unseen_callers):
                return True
            if kind == "local":
                pending += filter(None, [local_value(module, name)])
            for call in module.callers if kind == "var" else ():
                if given := call.argument(name):
                    pending.append((given[1], Scope(call.module, given[0], call)))
        seen.add(node)
    return False


class _ConnectionStrings(Record):
    """Where it leaves whole, `x` becomes `merge(x, { private_endpoint = coalesce(..., []) })`."""

    def __init__(self, syntax: Syntax, links_may_differ: bool) -> None:
        reads: dict[str, Read] = {
            name: partial(self._private_link, name, links_may_differ) for name in _PRIVATE_LINKS
        }
        if not syntax.in_blocks:
            reads["private_endpoint"] = same("private_endpoint", NullWhenEmpty())
        super().__init__(reads, None, Leaving.PASS if syntax.in_blocks else Leaving.RESTORE)

    def item(self, value: Code, key: Code, position: int | None) -> Reading:
        return UNCHANGED.item(value, key, position)

    def restored(self, value: Code, names: Collection[str] | None) -> Code:
        is_whole = names is None or EVERYTHING in names
        changed = self.reads.keys() & {*(names or ()), *(["private_endpoint"] if is_whole else [])}
        old = {name: restore(self.attribute(value, name)) for name in sorted(changed)}
        return code.call("merge", value, code.object_of(old)) if old else value

    def _private_link(self, name: str, may_differ: bool, strings: Code) -> Reading:
        link, endpoint = LoopVariables("link"), LoopVariables("endpoint")
        by_id = endpoint.to_map(
            link.value.attr("endpoints"),
            endpoint.value.attr("endpoint_id"),
            link.value.attr(_PRIVATE_LINKS[name]),
        )
        links = restore(self.attribute(strings, "private_endpoint"))
        merged = code.call("merge", link.to_list(links, by_id), expands=True)
        rebuilt = as_local(merged, name, "Connection strings by the id of their private endpoint.")
        message = (
            f"{name} is rebuilt from private_endpoint, so it has entries even where the old map"
            " was empty, as it was with regionalized endpoints"
        )
        return Reading(noted(rebuilt, Caveat(VALUE_CHANGES, message)) if may_differ else rebuilt)


class _OneObject(Single):
    """A list that always held one object, so `[x]` rebuilds it."""

    def mapped(self, value: Code, read: Mapper) -> Code:
        listed = super().mapped(value, read)
        is_loop = listed.bare.form is Form.FOR
        return code.tuple_of(read(Reading(value, self.element))) if is_loop else listed

    def restored(self, value: Code, names: Collection[str] | None) -> Code:
        element = restore(Reading(value, self.element), names)
        if element == value:
            return value.splat()
        return as_local(code.tuple_of(element), "connection_strings", KEPT, only_if_repeated=True)


class _Tags(Pairs):
    def __init__(self, name: str) -> None:
        self._name = name

    def carried(self, value: Code) -> Reading:
        return Reading(
            as_local(super().carried(value).code, self._name, KEPT, only_if_repeated=True)
        )


def block_reads(syntax: Syntax, has_one_region: bool) -> dict[str, Read]:
    """The blocks outside replication_specs."""
    strings = _ConnectionStrings(syntax, links_may_differ=not has_one_region)
    if syntax.in_blocks:
        return {"connection_strings": same("connection_strings", Listed(strings))}
    return {
        "connection_strings": same("connection_strings", _OneObject(strings)),
        "advanced_configuration": same("advanced_configuration", Single(RemainingOptions())),
        "bi_connector_config": same("bi_connector_config", Single()),
        "pinned_fcv": same("pinned_fcv", Single(optional=True)),
        "tags": same("tags", _Tags("tags")),
        "labels": same("labels", _Tags("labels")),
    }


class RemainingOptions(Record):
    """advanced_configuration, which has lost two attributes that nothing else holds."""

    def __init__(self) -> None:
        removed = {name: gone(f"provider 2.x has no {name}") for name in OPTIONS_GONE_IN_2}
        super().__init__(removed, None, Leaving.RESTORE)

    def restored(self, value: Code, names: Collection[str] | None) -> Code:
        if names is not None and EVERYTHING not in names:
            return super().restored(value, names)
        message = f"advanced_configuration no longer has {' or '.join(sorted(OPTIONS_GONE_IN_2))}"
        return noted(value, Caveat(VALUE_CHANGES, message))


def list_of_clusters(cluster: Record, syntax: Syntax, *, without_flex: bool) -> Record:
    """The view of the data source that lists the clusters of a project."""

    def results(listing: Code) -> Reading:
        found, each = listing.attr("results"), LoopVariables("cluster")
        if without_flex:
            # A mocked test gives no regions.
            cloud = code.call("try", first_region(each.value).attr("provider_name"), code.NULL)
            found = each.to_list(found, each.value, code.binary(cloud, "!=", code.string("FLEX")))
            found = as_local(found, "clusters", "The old data source did not list Flex clusters.")
        return Reading(found, Listed(cluster, "cluster"))

    reads: dict[str, Read] = {"results": results, PER_SHARD: NO_SWITCH}
    if not syntax.keeps_old_attributes:
        reads["id"] = gone("the list of clusters has no id in provider 2.x")
    view = Record(reads, None, Leaving.WHOLE)
    view.obsolete = (PER_SHARD,)
    return view


def first_region(cluster: Code) -> Code:
    return cluster.attr("replication_specs").index(0).attr("region_configs").index(0)


def scaling_setting(name: str, scaling: Code) -> Reading:
    """Where auto_scaling may be missing, as it is for a tenant."""
    off = code.FALSE if name.endswith("enabled") else code.string("")
    return Reading(code.call("try", scaling.attr(name), off))


def as_local(value: Code, what: str, why: str = "", *, only_if_repeated: bool = False) -> Code:
    """Asks for a local, named after the cluster that the value reads: `orders_regions`."""
    names = (
        node.name
        for node in value.walk()
        if node.form is Form.ATTRIBUTE and str(node.operands[0].name).startswith("mongodbatlas_")
    )
    name = f"{next(names, 'cluster')}_{what}"
    return code.named(value, name, why, only_if_repeated=only_if_repeated)
