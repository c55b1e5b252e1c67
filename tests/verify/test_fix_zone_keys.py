"""`--fix` orders zones that come from a map or a set. Terraform itself evaluates the result."""

import json
import subprocess

import pytest

from ..integrations.project import needs
from .plans import change, in_blocks, plan, zones
from .sources import resource

MAP = '{ a = { name = "EU", shards = 2 }, b = { name = "US", shards = 1 } }'
BY_NAME = "{ EU = { shards = 2 }, US = { shards = 1 } }"
SWAPPED = zones("US", "EU", "EU"), zones("EU", "EU", "US")


def loop(head, name, count="zone.shards"):
    return f"flatten([for {head} : [for n in range({count}) : {{ zone_name = {name} }}]])"


def module(specs, default, type="any"):
    variable = f'variable "zones" {{\n  type    = {type}\n  default = {default}\n}}\n'
    return (
        resource("replication_specs = local.specs")
        + f"locals {{\n  specs = {specs}\n}}\n{variable}"
    )


def evaluated(tree, text, *flags):
    """The zone of each shard."""
    tree.write({"check/main.tf": text[text.index("locals {") :]})
    command = ["terraform", f"-chdir={tree.root / 'check'}", "console", *flags]
    asked = "jsonencode(local.specs[*].zone_name)"
    done = subprocess.run(command, input=asked, capture_output=True, text=True)
    assert not done.stderr, done.stderr
    return json.loads(json.loads(done.stdout))


@needs("terraform")
@pytest.mark.parametrize(
    "specs, default, type",
    [
        (loop("name, zone in var.zones", "name"), BY_NAME, "map(any)"),
        (loop("zone in var.zones", "zone.name"), MAP, "any"),
        (loop("zone in values(var.zones)", "zone.name"), MAP, "any"),
        (loop("key in keys(var.zones)", "key", "var.zones[key].shards"), BY_NAME, "any"),
        (loop("key, zone in var.zones", 'key == "" ? "" : zone.name'), MAP, "any"),
        (loop("zone in var.zones", "zone", 'zone == "EU" ? 2 : 1'), '["US", "EU"]', "set(string)"),
        (
            loop("zone in var.zones", "zone.name"),
            '[{ name = "EU", shards = 2 }, { name = "US", shards = 1 }]',
            "set(any)",
        ),
    ],
)
def test_the_zones_come_in_the_order_of_atlas(fixed, tree, specs, default, type):
    source = module(specs, default, type)
    document = plan(change(*SWAPPED), variables={"zones": {"value": given(tree, source)}})
    assert evaluated(tree, fixed(document, source)) == ["US", "EU", "EU"]


def given(tree, source):
    tree.write({"check/main.tf": source[source.index("variable ") :]})
    command = ["terraform", f"-chdir={tree.root / 'check'}", "console"]
    done = subprocess.run(command, input="jsonencode(var.zones)", capture_output=True, text=True)
    return json.loads(json.loads(done.stdout))


@needs("terraform")
def test_a_zone_can_still_be_added_and_removed(fixed, tree):
    text = fixed(plan(change(*SWAPPED)), module(loop("name, zone in var.zones", "name"), BY_NAME))
    later = "-var=zones={ AP = { shards = 1 }, US = { shards = 1 } }"
    assert evaluated(tree, text, later) == ["US", "AP"]


def test_a_dynamic_block(fixed):
    block = """dynamic "replication_specs" {
  for_each = var.zones
  content {
    zone_name = replication_specs.key
    shards    = replication_specs.value.shards
  }
}"""
    document = plan(change(in_blocks(zones("US", "EU")), in_blocks(zones("EU", "US"))))
    text = fixed(document, resource(block))
    assert 'distinct(concat(["US", "EU"], keys(var.zones)))' in text
    assert "zone_name = replication_specs.value\n" in text
    assert "= var.zones[replication_specs.value].shards" in text


SHARED = resource(f"name = var.name\nreplication_specs = {loop('name, zone in var.zones', 'name')}")


def instances(*orders, names="ab"):
    return plan(
        *(
            change(zones(*order, name=name), zones(*sorted(order), name=name), key=f"[{index}]")
            for index, (order, name) in enumerate(zip(orders, names, strict=True))
        )
    )


def test_one_list_serves_clusters_with_different_zones(fixed):
    assert '["C", "B", "A"]' in fixed(instances("CB", "BA"), SHARED)


def test_clusters_that_disagree_are_told_apart_by_name(fixed, declined):
    assert "needs another value" in declined(instances("BA", "AB", names="aa"), SHARED)
    assert 'lookup({ a = ["B", "A"] }, var.name, [])' in fixed(instances("BA", "AB"), SHARED)


@needs("terraform")
@pytest.mark.parametrize(
    "data",
    [
        "zones: { a: { name: EU, shards: 2 }, b: { name: US, shards: 1 } }",
        "zones: [{ name: EU, shards: 2 }, { name: US, shards: 1 }]",
    ],
)
def test_zones_from_a_decoded_file(fixed, tree, data):
    source = module(loop("zone in local.file.zones", "zone.name"), "null")
    source += 'locals {\n  file = yamldecode(file("${path.module}/db.yaml"))\n}\n'
    text = fixed(plan(change(*SWAPPED)), {"main.tf": source, "db.yaml": data})
    tree.write({"check/db.yaml": data})
    assert evaluated(tree, text) == ["US", "EU", "EU"]


def test_a_key_that_is_added_later_goes_last(fixed):
    assert '["B", "C", "A"]' in fixed(plan(change(zones(*"BC"), zones(*"ABC"))), SHARED)


@pytest.mark.parametrize(
    "order, listed",
    [
        ("CBA", '["C", "B", "A"]'),
        ("ABC", 'lookup({ a = ["B", "A"], b = ["A", "B", "C"] }, var.name'),
    ],
)
def test_the_list_is_extended_for_an_environment_that_follows_later(fixed, order, listed):
    first = fixed(instances("BA", names="a"), SHARED)
    applied = change(*[zones(*"BA", name="a")] * 2, key="[0]")
    follows = change(zones(*order, name="b"), zones(*"BAC", name="b"), key="[1]")
    text = fixed(plan(applied, follows), first)
    assert listed in text and text.count("distinct") == 1
