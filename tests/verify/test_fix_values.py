"""`--fix --adopt` on single values."""

import pytest

from .plans import LEGACY, change, cluster, in_blocks, plan, region, shard, zones
from .sources import repeated, resource

DEFAULT_ZONE = "ZoneName managed by Terraform"
TWO_ZEROS = {"limits": {"a": 0, "b": 0, "c": 1}}


@pytest.fixture
def adopting():
    return True


@pytest.mark.parametrize(
    "live, planned, before, after",
    [
        ({"v": "7.0"}, {"v": "7"}, "v = 7.0 # pinned", 'v = "7.0" # pinned'),
        ({"n": 2**53 + 1}, {"n": 2**53}, f"n = {2**53}", f"n = {2**53 + 1}"),
        ({"n": 1.5}, {"n": -1}, "n = -1", "n = 1.5"),
        ({"on": True}, {"on": False}, 'on = "false"', "on = true"),
        ({"s": 'a"${b}\n'}, {"s": "x"}, 's = "x"', 's = "a\\"$${b}\\n"'),
        ({"on": True}, {}, "on = null", "on = true"),
        ({"retained": True}, {}, 'name = "db"', 'name     = "db"\nretained = true'),
        ({}, {"tags": {}}, 'name = "db"\ntags = {}', 'name = "db"'),
        ({}, {"tags": {}}, "tags = {} # none yet", "tags = null # none yet"),
        ({"tags": {"a b": "1"}}, {}, 'name = "db"', 'name = "db"\ntags = { "a b" = "1" }'),
        (
            {"tags": {"a": "1", "b": "2"}},
            {"tags": {"a": "0", "c": None}},
            'tags = { a = "0", c = null }',
            'tags = { a = "1", b = "2" }',
        ),
        ({"limits": {"c": 1}}, TWO_ZEROS, "limits = { c = 1, a = 0, b = 0 }", "limits = { c = 1 }"),
        (
            {"limits": {"c": 1}},
            TWO_ZEROS,
            "limits = {\n  a = 0,\n  c = 1,\n  b = 0\n}",
            "limits = {\n  c = 1,\n}",
        ),
    ],
)
def test_a_literal(fixed, live, planned, before, after):
    document = plan(change(cluster(**live), cluster(**planned)))
    assert fixed(document, resource(before)) == resource(after)


def test_line_endings_and_the_byte_order_mark_survive(fixed):
    def saved(body):
        return "\ufeff" + resource(body).replace("\n", "\r\n").rstrip()

    document = plan(change(cluster(a=2, b=3), cluster(a=1)))
    assert fixed(document, saved("a = 1")) == saved("a = 2\nb = 3")


@pytest.mark.parametrize(
    "body, reason",
    [
        ("paused = var.stop", "not a literal"),
        ("paused = var.a ? true : false", "not a literal"),
        ('paused = "maybe"', "plan again"),
    ],
)
def test_anything_else_is_left(declined, body, reason):
    document = plan(change(cluster(paused=False), cluster(paused=True)))
    assert reason in declined(document, resource(body))


def sizes(*live):
    return [change(cluster(n=n), cluster(n=1), key=f"[{i}]") for i, n in enumerate(live)]


def test_an_edit_must_be_right_for_every_instance(fixed, declined):
    source = resource("count = 2\nn     = 1")
    assert "db[1] shares this code" in declined(plan(*sizes(2, 1)), source)
    assert "needs another value" in declined(plan(*sizes(2, 3)), source)
    created = change(None, cluster(n=1), "create", key="[1]")
    assert "not kept as it is" in declined(plan(*sizes(2), created), source)
    assert "leave out other instances" in declined(plan(*sizes(2), complete=False), source)
    assert "n     = 2" in fixed(plan(*sizes(2, 2)), source)


def test_an_edit_must_be_right_for_every_caller(declined):
    calls = "".join(f'module "{name}" {{\n  source = "./db"\n}}\n' for name in "ab")
    entries = [
        change(cluster(n=n), cluster(n=1), module=f"module.{m}") for m, n in ("a2", ("b", 1))
    ]
    text = declined(plan(*entries), {"main.tf": calls, "db/main.tf": resource("n = 1")})
    assert "module.b.mongodbatlas_advanced_cluster.db shares this code" in text


def test_an_edit_must_be_right_for_every_shard(declined):
    live = cluster(shard("A", region(size="M50")), shard("A"))
    specs = '{ region_configs = [{ electable_specs = { instance_size = "M30" } }] }'
    source = resource(f"replication_specs = [for shard in range(2) : {specs}]")
    assert "another part of" in declined(plan(change(live, zones("A", "A"))), source)


def test_a_module_outside_the_path_is_not_edited(declined):
    files = {
        "prod/main.tf": 'module "a" {\n  source = "../db"\n}\n',
        "db/main.tf": resource("n = 1"),
    }
    document = plan(change(cluster(n=2), cluster(n=1), module="module.a"))
    assert "outside the given paths" in declined(document, files, "prod")


def test_an_excluded_file_is_not_edited(declined):
    files = {".tf-migrate.toml": 'exclude = ["db.tf"]\n', "db.tf": resource("n = 1"), "a.tf": ""}
    assert "db.tf is excluded" in declined(plan(*sizes(2)), files)


def test_a_literal_shard_count(fixed, declined):
    def source(europe):
        return resource(
            f"replication_specs = concat({repeated('EU', europe)}, {repeated('US', 2)})"
        )

    document = plan(change(zones("EU", "EU", "EU", "US", "US"), zones("EU", "US", "US")))
    assert "another literal in `range`" in declined(document, source("var.n"))
    assert fixed(document, source(1)) == source(3)


def test_an_extra_block_is_removed(fixed):
    live, planned = in_blocks(cluster()), in_blocks(cluster(pinned_fcv={"expiration_date": "d"}))
    source = resource('name = "db"\n\npinned_fcv {\n  expiration_date = "d"\n}')
    assert fixed(plan(change(live, planned)), source) == resource('name = "db"')


def legacy(zone):
    regions = [{"region_name": "US_EAST_1", "priority": 7}]
    return cluster({"id": "1", "num_shards": 1, "regions_config": regions, "zone_name": zone})


def legacy_resource(body):
    return resource(body).replace("advanced_", "")


def test_the_default_zone_name_in_a_dynamic_block_of_the_old_resource(fixed):
    body = 'dynamic "replication_specs" {\n  for_each = var.specs\n  content {\n%s  }\n}'
    shards = "    num_shards = replication_specs.value.n\n"
    document = plan(change(legacy("Zone 1"), legacy(DEFAULT_ZONE), type=LEGACY))
    assert fixed(document, legacy_resource(body % shards)) == legacy_resource(
        body % (shards + '    zone_name  = "Zone 1"\n')
    )


def test_an_omitted_computed_block_is_written_out(fixed, verify):
    document = plan(change(legacy("Zone 1"), cluster(replication_specs=[]), type=LEGACY))
    assert "Atlas filled in this block" in verify(document).text
    assert fixed(document, legacy_resource('name = "db"')) == legacy_resource("""
name = "db"

replication_specs {
  num_shards = 1
  zone_name  = "Zone 1"
  regions_config {
    region_name = "US_EAST_1"
    priority    = 7
  }
}""")
