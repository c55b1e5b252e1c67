"""`--fix` writes the guard that a plan shows to be needed."""

import pytest

from .plans import change, cluster, moved, plan, region, shard
from .sources import resource

REGION = "replication_specs = [{\n  region_configs = [{\n%s\n  }]\n}]"
NUMBER = 'variable "n" {\n  type = number\n}\n'


def in_region(*lines):
    return resource(REGION % "\n".join(f"    {line}" for line in lines))


def with_region(**members):
    return cluster(shard("Zone 1", region(**members)))


def disk(size):
    return with_region(electable_specs={"node_count": 3, "disk_size_gb": size})


@pytest.mark.parametrize(
    "live, planned, before, after",
    [
        ({"tags": None}, {"tags": {}}, "var.t", "try(length(var.t), 0) == 0 ? null : var.t"),
        (
            {"labels": {"a": "1"}},
            {"labels": {"a": "1", "b": None}},
            "var.l",
            "{ for key, value in merge(var.l, {}) : key => value if value != null }",
        ),
        ({"root_cert_type": "X1"}, {"root_cert_type": ""}, "var.c", 'var.c == "" ? null : var.c'),
        (
            {"mongo_db_major_version": "7.0"},
            {"mongo_db_major_version": "7"},
            "var.v",
            'var.v == null ? null : format("%.1f", var.v)',
        ),
        ({"mongo_db_major_version": "7.0"}, {"mongo_db_major_version": "7"}, "7", '"7.0"'),
    ],
)
def test_an_argument_of_the_cluster(fixed, live, planned, before, after):
    (name,) = live
    document = plan(moved(cluster(**live), cluster(**planned)))
    assert fixed(document, resource(f"{name} = {before} # why")) == resource(
        f"{name} = {after} # why"
    )


@pytest.mark.parametrize(
    "before, after",
    [
        ("var.n", "var.n == 0 ? null : var.n"),
        ("var.any", "tonumber(var.any) == 0 ? null : var.any"),
        ("var.aws ? var.n : null", "var.aws ? (var.n == 0 ? null : var.n) : null"),
    ],
)
def test_a_disk_of_zero(fixed, before, after):
    def source(value):
        return in_region(f"electable_specs = {{ disk_size_gb = {value} }}") + NUMBER

    assert fixed(plan(moved(disk(40), disk(0))), source(before)) == source(after)


def test_a_guard_suits_instances_that_do_not_need_it(fixed):
    others = moved(disk(80), disk(80), key="[1]"), change(None, disk(10), "create", key="[2]")
    document = plan(moved(disk(40), disk(0), key="[0]"), *others)
    assert "== 0 ? null" in fixed(document, in_region("electable_specs = { disk_size_gb = var.n }"))


def test_a_version_is_not_respelled_under_a_cluster_that_has_it_short(declined):
    short, full = (cluster(mongo_db_major_version=each) for each in ("7", "7.0"))
    document = plan(moved(full, short, key="[0]"), change(short, short, key="[1]"))
    assert "db[1] shares" in declined(document, resource("mongo_db_major_version = var.v"))


def test_a_region_with_dashes(fixed):
    document = plan(moved(with_region(name="EU_WEST_1"), with_region(name="EU-WEST-1")))
    after = in_region('region_name = replace(var.region, "-", "_")')
    assert fixed(document, in_region("region_name = var.region")) == after


@pytest.mark.parametrize(
    "flag, limit",
    [
        ("var.on", ", compute_max_instance_size = coalesce(var.on, false) ? var.max : null"),
        ("false", ""),
    ],
)
def test_a_limit_while_scaling_is_off(fixed, flag, limit):
    live, planned = (
        with_region(auto_scaling={"compute_enabled": False, "compute_max_instance_size": size})
        for size in ("", "M40")
    )
    before = f"auto_scaling = {{ compute_enabled = {flag}, compute_max_instance_size = var.max }}"
    after = f"auto_scaling = {{ compute_enabled = {flag}{limit} }}"
    assert fixed(plan(moved(live, planned)), in_region(before)) == in_region(after)


def test_a_backing_provider_of_a_dedicated_cluster(fixed):
    document = plan(moved(with_region(), with_region(backing_provider_name="AWS")))
    text = fixed(document, in_region("provider_name = var.p", "backing_provider_name = var.b"))
    assert 'backing_provider_name = contains(["TENANT", "FLEX"], var.p) ? var.b : null' in text


@pytest.mark.parametrize(
    "entry, body",
    [
        (moved(cluster(tags={"a": "1"}), cluster(tags={})), "tags = var.t"),
        (
            change(cluster(root_cert_type="X1"), cluster(root_cert_type="")),
            "root_cert_type = var.c",
        ),
        (moved(cluster(oplog_size_mb=990), cluster(oplog_size_mb=0)), "oplog_size_mb = var.n"),
    ],
)
def test_no_guard_hides_an_edit_that_clears_a_value(declined, entry, body):
    declined(plan(entry), resource(body))


def test_after_the_migration_a_variable_gets_its_guard_and_a_literal_stands(fixed, declined):
    document = plan(change(cluster(), cluster(tags={})))
    assert "--adopt" in declined(document, resource("tags = {}"))
    assert "? null" in fixed(document, resource("tags = var.tags"))
