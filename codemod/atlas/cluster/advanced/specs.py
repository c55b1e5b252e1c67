"""The replication_specs of an advanced cluster, as provider 2.x must be given them.

1.x left out of its requests whatever was 0, empty or did not apply. 2.x compares it all.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from ....hcl.edit import code
from ....hcl.edit.code import NULL, Code, lines
from ....hcl.edit.comments import Comments, remark
from ....hcl.edit.loops import LoopVariables
from ....terraform.blocks.members import Field, Member, Nested, Origin, dropped, with_term
from ....terraform.values.terms import Term, chosen, literal, null_for, or_else, required, unmarked
from ..hardware import Cloud, null_if_unset, without_idle_limits, written_once
from ..schema import SCALINGS, SPECS, ZONE


class AdvancedSpecs:
    def __init__(self, root_disk: Field | None) -> None:
        self._root_disk = root_disk
        self._comments = root_disk.comments if root_disk else Comments()

    def zone(self, zone: Nested) -> Nested:
        def member(old: Member) -> Member:
            if old.name in ZONE.read_only:
                return dropped(old)
            if isinstance(old, Field) and old.name == "zone_name":
                return with_term(old, null_for("", old.term))
            return self._region(old) if isinstance(old, Nested) else old

        return zone.changed(member)

    def _region(self, region: Nested) -> Nested:
        cloud = advanced_cloud(region)

        def member(old: Member) -> Member:
            if isinstance(old, Field) and old.name == "backing_provider_name":
                is_idle = cloud.is_shared is False and old.term.is_literal
                return dropped(old) if is_idle else with_term(old, null_for("", old.term))
            if not isinstance(old, Nested):
                return old
            if old.name in SCALINGS:
                is_optional = old.loops and cloud.is_shared is not True
                scaling = without_idle_limits(old)
                return scaling if is_optional else cloud.dedicated_block(scaling)
            return self._spec(old, cloud) if old.name in SPECS else old

        return cloud.with_named_test(region.changed(member), _provider_origin(region))

    def _spec(self, spec: Nested, cloud: Cloud) -> Nested:
        def member(old: Member) -> Member:
            if not isinstance(old, Field) or old.name == "instance_size":
                return old
            if old.name != "node_count":
                guarded = cloud.disk_setting(old.name, old.term)
                plain = null_if_unset(old.name, old.term)
                # Callers who can leave it out had to where it did not apply, or see a difference.
                is_optional = None in plain.known.seen and not guarded.is_null
                return with_term(old, plain if is_optional else guarded)
            return with_term(old, _node_count(old.term, spec.name, cloud))

        return self._with_root_disk(spec, cloud).changed(member)

    def _with_root_disk(self, spec: Nested, cloud: Cloud) -> Nested:
        if self._root_disk is None or cloud.is_shared is True:
            return spec
        root, own = null_for(0, self._root_disk.term), spec.field("disk_size_gb")
        if root.is_null:
            return spec
        comments, self._comments = self._comments, Comments()
        others = [member for member in spec.members if member.name != "disk_size_gb"]
        if own and root.known.may_be_null:  # The root won, but only when it was set.
            root = chosen(code.binary(root.code, "!=", NULL), required(root), own.term)
        comments += own.comments if own else Comments()
        origin = (own or self._root_disk).origin  # Its own may be evaluated only inside a loop.
        disk = written_once(Field("disk_size_gb", root, origin, comments))
        return replace(spec, members=[*others, disk])


def _provider_origin(region: Nested) -> Origin:
    return (region.field("provider_name") or region).origin


def _node_count(count: Term, spec: str, cloud: Cloud) -> Term:
    """1.x sent null as 0, where 2.x keeps the nodes. A shared tier has no count, not even 0."""
    if cloud.is_shared is True:
        return null_for(0, count)
    if spec == "electable_specs" and cloud.is_shared is not False:
        return cloud.dedicated(count) if 0 in count.known.numbers else count
    may_be_unset = count.known.may_be_null and not count.is_literal
    return or_else(count, literal(0)) if may_be_unset and spec != "electable_specs" else count


def advanced_cloud(region: Nested) -> Cloud:
    electable = region.blocks("electable_specs")
    size = electable[0].term("instance_size") if electable else None
    provider = region.term("provider_name") or literal(None)
    # A Flex cluster has no specs.
    is_tenant = any(not spec.loops for spec in electable)
    tiers = ("TENANT",) if is_tenant else ("TENANT", "FLEX")
    return Cloud(provider, region.term("backing_provider_name"), size, tiers)


def hide_unknown_priorities(blocks: Sequence[Nested], listed: Code) -> Code:
    """While it validates, 2.x takes an unknown priority for 0 and calls the order wrong.

    A filter on the priority makes the whole list unknown until then, and it skips that.
    Without `abs`, Terraform would decide the filter from the range of `x ? 7 : 6`.
    """
    if blocks[0].name != "region_configs":
        return listed
    if any(loop.collection.known.late for block in blocks for loop in block.loops):
        return listed
    unknown_so_far = False
    for block in blocks:
        priority = (block.term("priority") or literal(0)).known
        # Terraform knows `var.x ? 6 : 6` without knowing `var.x`.
        is_known = not priority.late or priority.is_constant
        may_be_known = is_known or bool(block.loops and priority.numbers)
        unknown_so_far |= priority.late and bool(block.loops)
        if unknown_so_far and may_be_known and priority.integer != 0:
            region = LoopVariables("region")
            test = code.binary(
                code.call("abs", region.value.attr("priority")), ">=", code.number(0)
            )
            test = unmarked(test, *(each.term("priority") or literal(0) for each in blocks))
            why = remark(
                "The filter keeps the provider from checking the order before it is known."
            )
            return lines("[", why, region.clause(listed, region.value, " if ", test), "]")
        unknown_so_far |= priority.late
    return listed
