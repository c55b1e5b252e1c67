"""Each old replication spec is found among the shards, also where several share a zone."""

import pytest

from ..samples import SHARDED, adding, call, output

SPECS = "mongodbatlas_advanced_cluster.events.replication_specs"
START, END = SHARDED.index("  replication_specs"), SHARDED.rindex("}")
VARIABLE = """\
variable "zones" {
  type = list(object({ name = optional(string), shards = optional(number, 1) }))
}
variable "first" {
  type     = number
  nullable = false
}
"""


def dynamic(collection="var.zones", name="zone.value.name"):
    lines = f"zone_name = {name}\nnum_shards = zone.value.shards"
    body = (
        SHARDED[START:END].replace("replication_specs", "content").replace("num_shards = 2", lines)
    )
    block = f'dynamic "replication_specs" {{\nfor_each = {collection}\niterator = zone\n{body}}}\n'
    return VARIABLE + SHARDED[:START] + block + "}\n"


def static(*counts):
    zones = (SHARDED[START:END].replace("= 2", f"= {count}") for count in counts)
    return VARIABLE + SHARDED[:START] + "".join(zones) + "}\n"


def local(value):
    return f"locals {{\n  read = {value}\n}}\n"


def value_warnings(result):
    return [name for name in result.names() if name in ("value-changes", "unsupported-read")]


@pytest.mark.parametrize(
    "cluster, old, new",
    [
        (dynamic(), "length(X)", "length(var.zones)"),
        (dynamic(), "X[0].zone_id", "X[0].zone_id"),
        (dynamic(), "X[1].num_shards", "local.events_shard_counts[1]"),
        (dynamic(), "X[1].zone_id", "X[local.events_shard_counts[0]].zone_id"),
        (dynamic(), "X[2].zone_id", "X[sum(slice(local.events_shard_counts, 0, 2))].zone_id"),
        (static(2, 3), "length(X)", "2"),
        (dynamic(), "[for spec in X : spec.zone_id]", "[for spec in local.events_zones : spec"),
        (static(2, 3, 1), "X[2].zone_id", "X[5].zone_id"),
        (static("var.first", 3, 1), "X[2].zone_id", "X[var.first + 3].zone_id"),
        (static("var.first", 3), "X[*].num_shards", "[var.first, 3]"),
    ],
)
def test_a_spec_is_found_by_the_counts_before_it(migrate, cluster, old, new):
    result = migrate(cluster + local(old.replace("X", SPECS)))
    expected = "read=" + new.replace("X", SPECS).replace(" ", "")
    assert expected in "".join(result.changed["main.tf"].split())
    assert not value_warnings(result) and migrate(result.changed).changed == {}


def test_a_caller_gets_the_old_specs_from_the_module_that_knows_the_counts(migrate):
    child = dynamic() + output("mongodbatlas_advanced_cluster.events")
    caller = call("./db") + output("module.child.value.replication_specs[*].zone_id")
    result = migrate({"main.tf": caller, "db/main.tf": child})
    assert list(result.changed) == ["db/main.tf"] and not value_warnings(result)
    assert (
        "events_shard_counts = [for zone in var.zones : zone.shards]"
        in result.changed["db/main.tf"]
    )


@pytest.mark.parametrize(
    "name, read, findings",
    [
        ("zone.value.name", "[0].zone_id", []),
        ("null", "[1].zone_id", ["unsupported-read"]),
        ('"Zone ${zone.key}"', "[1].zone_id", ["value-changes"]),
    ],
)
def test_counts_that_differ_between_instances_leave_only_the_names(migrate, name, read, findings):
    instances = "for_each = { a = [{ name = null, shards = 1 }, { name = null, shards = 1 }] }"
    cluster = adding(dynamic("each.value", name), instances)
    reader = local(f'mongodbatlas_advanced_cluster.events["a"].replication_specs{read}')
    assert value_warnings(migrate(cluster + reader)) == findings
