"""`--fix` on the order of zones and regions."""

import pytest

from .plans import change, cluster, in_blocks, plan, region, shard, zones
from .sources import ADDRESS, repeated, resource, zone

# Atlas has US first.
SWAP = plan(change(zones("US", "EU", "EU"), zones("EU", "EU", "US")))
WRONG = f"replication_specs = concat({repeated('EU', 2)}, [{zone('US')}])"
RIGHT = f"replication_specs = concat([{zone('US')}], {repeated('EU', 2)})"


@pytest.mark.parametrize("count", ["2", "var.n"])
@pytest.mark.parametrize(
    "pattern", ["concat(%s, %s)", "flatten([\n  %s,\n  %s,\n])", "flatten([\n\t%s ,\n\t%s\n])"]
)
@pytest.mark.parametrize("us", [f"[{zone('US')}]", repeated("US", "var.m")])
def test_one_list_for_each_zone(fixed, pattern, count, us):
    eu = repeated("EU", count)
    before, after = (f"replication_specs = {pattern % pair}" for pair in [(eu, us), (us, eu)])
    assert fixed(SWAP, resource(before)) == resource(after)


def test_comments_go_with_their_zone(fixed):
    before = """
replication_specs = [ # all zones
  # Keep this list short.

  # First home
  # of the data
  { zone_name = "A" }, # audited
  /* b */ { zone_name = "B" },

  {
    # inside
    zone_name = "C"
  } # newest
  # more to come
]"""
    after = """
replication_specs = [ # all zones
  # Keep this list short.

  {
    # inside
    zone_name = "C"
  }, # newest
  # First home
  # of the data
  { zone_name = "A" }, # audited

  /* b */ { zone_name = "B" }
  # more to come
]"""
    document = plan(change(zones(*"CAB"), zones(*"ABC")))
    assert fixed(document, resource(before)) == resource(after)


def test_blocks(fixed):
    eu = """# Two shards
dynamic "replication_specs" {
  for_each = range(2)
  content {
    zone_name = "EU"
  }
}"""
    us = 'replication_specs {\n  zone_name = "US"\n} # one shard'
    document = plan(change(in_blocks(zones("US", "EU", "EU")), in_blocks(zones("EU", "EU", "US"))))
    assert fixed(document, resource(f"{eu}\n\na = 1\n\n{us}")) == resource(f"{us}\n\na = 1\n\n{eu}")


def test_zones_regions_values_and_readers_at_once(fixed):
    def source(first, second, index):
        reader = f"{ADDRESS}.replication_specs{index}.priority"
        body = f"replication_specs = [\n  {first},\n  {second},\n]"
        return resource(body) + f'\noutput "y" {{\n  value = {reader}\n}}\n'

    def europe(*regions):
        return f'{{ zone_name = "EU", region_configs = [{", ".join(regions)}] }}'

    x, y = '{ region_name = "X" }', '{ region_name = "Y", n = %d }'
    live = cluster(shard("US"), shard("EU", region("Y", 0, n=2), region("X", 0)))
    planned = cluster(shard("EU", region("X", 0), region("Y", 0, n=1)), shard("US"))
    before = source(europe(x, y % 1), zone("US"), "[0].region_configs[1]")
    after = source(zone("US"), europe(y % 2, x), "[1].region_configs[0]")
    assert fixed(plan(change(live, planned)), before, f"--adopt={ADDRESS}") == after


def test_zone_names_may_come_from_locals_and_inputs(fixed):
    def source(*names):
        items = ", ".join(f"{{ zone_name = {name} }}" for name in names)
        return resource(f"replication_specs = [{items}]") + '\nlocals {\n  a = "A"\n}\n'

    document = plan(change(zones(*"BA"), zones(*"AB")), variables={"b": {"value": "B"}})
    assert fixed(document, source("local.a", "var.b")) == source("var.b", "local.a")


@pytest.mark.parametrize(
    "expression, reason",
    [
        ("var.specs", "not written out"),
        ("[for z in var.zones : { zone_name = z }]", "not written out"),
        ("[{ zone_name = f(1) }, { zone_name = f(1) }, { zone_name = f(2) }]", "no literal name"),
        (f"concat([{zone('EU')}], [{zone('EU')}, {zone('US')}])", "different lists"),
        (f"[\n{zone('EU')}, # a\n{zone('EU')}, # b\n{zone('US')}]", "lines of its own"),
        (f"reverse(concat([{zone('US')}], {repeated('EU', 2)}))", "sorts the items"),
        (f"concat({repeated('Asia', 2)}, [{zone('US')}])", "plan again"),
    ],
)
def test_lists_that_cannot_be_reordered(declined, expression, reason):
    assert reason in declined(SWAP, resource(f"replication_specs = {expression}"))


def test_a_loop_is_not_split(declined):
    document = plan(change(zones("EU", "US", "EU"), zones("EU", "EU", "US")))
    assert "one loop together" in declined(document, resource(WRONG))


def test_every_instance_must_need_the_same_order(declined):
    in_order = change(*[zones("EU", "EU", "US")] * 2, key="[1]")
    document = plan(*SWAP["resource_changes"], in_order)
    assert "db[1] shares this code, and needs another order" in declined(document, resource(WRONG))


def ignoring(body, *indexes):
    paths = ", ".join(f"replication_specs[{index}].region_configs[0].n" for index in indexes)
    return resource(f"{body}\n\nlifecycle {{\n  ignore_changes = [tags, {paths}]\n}}")


@pytest.mark.parametrize(
    "before, after", [((0, 1), (1, 2)), ((2, 9), (0, 9)), ((0, 1, 2, 3), (0, 1, 2, 3))]
)
def test_ignored_paths_follow_their_shard(fixed, before, after):
    assert fixed(SWAP, ignoring(WRONG, *before)) == ignoring(RIGHT, *after)


def reading(body, expression):
    """`@` is the cluster. With `@@` it has a `count`."""
    value = expression.replace("@@", "@").replace("@", ADDRESS)
    count = "\ncount = 1" if "@@" in expression else ""
    return resource(body + count) + f"\nlocals {{\n  read = {value}\n}}\n"


@pytest.mark.parametrize(
    "before, after",
    [
        ("@.replication_specs[2].zone_id", "@.replication_specs[0].zone_id"),
        ("@@[0].replication_specs.0.zone_id", "@@[0].replication_specs.1.zone_id"),
        ("[for c in @@ : c.replication_specs[0]]", "[for c in @@ : c.replication_specs[1]]"),
        ("one(@@).replication_specs[0]", "one(@@).replication_specs[1]"),
        ('lookup(@, "replication_specs")[0]', 'lookup(@, "replication_specs")[1]'),
        ('"${resource.@[*].replication_specs[1]}"', '"${resource.@[*].replication_specs[2]}"'),
        ("data.@.replication_specs[2]", None),
        ("@2.replication_specs[2]", None),
        ("var.replication_specs[2]", None),
        ("length(@.replication_specs)", None),
        ("@.replication_specs[*].region_configs[0]", None),
        ('[for s in @.replication_specs : s.zone_id if s.zone_name == "US"][0]', None),
    ],
)
def test_readers_follow_their_shard(fixed, before, after):
    assert fixed(SWAP, reading(WRONG, before)) == reading(RIGHT, after or before)


@pytest.mark.parametrize(
    "expression, reason",
    [
        ("@.replication_specs[var.n]", "computed index"),
        ("element(@.replication_specs, 1)", "depends on positions"),
        ("tolist(@.replication_specs)[1]", "depends on positions"),
        ("@.replication_specs.*.zone_id[0]", "depends on positions"),
        ("[for i, s in @.replication_specs : i]", "depends on positions"),
        ("(@.replication_specs[*].zone_id)[0]", "depends on positions"),
        ("chunklist(@.replication_specs, 2)", "depends on positions"),
        ("(var.on ? @.replication_specs : var.specs)[0]", "several indexes"),
    ],
)
def test_a_reader_that_cannot_follow_stops_the_reordering(declined, expression, reason):
    text = declined(SWAP, reading(WRONG, expression))
    assert "main.tf:6" in text and reason in text


def test_readers_in_other_files_and_modules(fixed, declined, tree):
    test = 'run "a" {\n  assert {\n    condition = %s.replication_specs[%d].on\n  }\n}\n'
    assert fixed(SWAP, {"main.tf": resource(WRONG), "a.tftest.hcl": test % (ADDRESS, 2)})
    assert tree.read("a.tftest.hcl") == test % (ADDRESS, 0)

    files = {
        "main.tf": 'module "m" {\n  source = "./m"\n}\nlocals {\n  first = module.m.ids[0]\n}\n',
        "m/main.tf": resource(WRONG)
        + f'output "ids" {{\n  value = {ADDRESS}.replication_specs[*].zone_id\n}}\n',
    }
    document = plan(change(zones("US", "EU", "EU"), zones("EU", "EU", "US"), module="module.m"))
    assert "main.tf:5 depends on positions" in declined(document, files)
