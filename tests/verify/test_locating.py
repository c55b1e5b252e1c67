"""The line of a difference, through every way of writing a list."""

import pytest

from .plans import change, cluster, in_blocks, plan, region, shard
from .sources import line_of, repeated, resource, zone

HERE = "# here"
REGIONS = f"""region_configs = [{{
  electable_specs = {{
    instance_size = "M10" {HERE}
  }}
}}]"""
US = f'{{\nzone_name = "US"\n{REGIONS}\n}}'
US_BLOCK = f'region_configs {{\nelectable_specs {{\ninstance_size = "M10" {HERE}\n}}\n}}'
# Two shards in EU, and one in US that differs.
LIVE = cluster(shard("EU"), shard("EU"), shard("US"))
PLANNED = cluster(shard("EU"), shard("EU"), shard("US", region(size="M10")))


def assert_located(verify, live, planned, body):
    source = resource(body)
    assert verify(plan(change(live, planned)), source).places == [
        ("main.tf", line_of(source, HERE))
    ]


@pytest.mark.parametrize(
    "expression",
    [
        f"[{zone('EU')}, {zone('EU')}, {US}]",
        f"concat({repeated('EU', 2)}, [{US}])",
        f"concat({repeated('EU', 'var.n')}, [{US}])",
        f"concat(local.others, [{US}])",
        f"flatten([{repeated('EU', 'var.n')}, [for s in range(var.m) : {US}]])",
        f"flatten([[for s in range(var.n) : {{}}], [for s in range(var.m) : {{\n{REGIONS}\n}}]])",
        f"flatten([{repeated('EU', 2)}, {US}])",
        f"flatten([for z in var.zones : [for s in range(z.n) : {US}]])",
        f"concat(var.a ? {repeated('EU', 'var.n')} : [], var.b ? [{US}] : [])",
        f"[for s in [{zone('Asia')}, {US}, {zone('Africa')}] : s if s.on]",
        f"var.specs {HERE}",
        f"concat( {HERE}\nlocal.some,\nlocal.others,\n)",
        f"[\n{zone('EU')},\n{zone('EU')},\nmerge(local.a, local.b), {HERE}\n]",
    ],
)
def test_attributes(verify, expression):
    assert_located(verify, LIVE, PLANNED, f'name = "db"\nreplication_specs = {expression}')


def dynamic(count, content=""):
    return (
        f'dynamic "replication_specs" {{\nfor_each = range({count})\ncontent {{\n{content}\n}}\n}}'
    )


@pytest.mark.parametrize(
    "body",
    [
        "replication_specs {}\nreplication_specs {}\n" + f"replication_specs {{\n{US_BLOCK}\n}}",
        f"{dynamic(2)}\nreplication_specs {{\n{US_BLOCK}\n}}",
        f"{dynamic('var.n')}\n{dynamic('var.m', US_BLOCK)}",
        dynamic(3, US_BLOCK),
    ],
)
def test_blocks(verify, body):
    assert_located(verify, in_blocks(LIVE), in_blocks(PLANNED), body)


SPECS = f"electable_specs = var.n > 0 ? {{\ninstance_size = var.size {HERE}\n}} : null"
A, B = '{ region_name = "A" }', f'{{\nregion_name = "B"\n{SPECS}\n}}'


@pytest.mark.parametrize(
    "expression",
    [
        f"reverse(values({{ for r in [{B}, {A}] : r.priority => r }}))",
        f"reverse(values({{ for r in distinct(var.regions) : r.priority => {B} }}))",
        f"[for r in [{A}, {B}] : r if r.priority >= 0]",
    ],
)
def test_sorted_regions(verify, expression):
    live, planned = (cluster(shard("Z", region("A"), region("B", 6, s))) for s in ("M30", "M10"))
    assert_located(
        verify, live, planned, f"replication_specs = [{{ region_configs = {expression} }}]"
    )


PAUSING = cluster(paused=False), cluster(paused=True)


def test_through_module_calls_with_the_origin_of_the_value(verify):
    files = {
        "main.tf": 'module "a" {\n  source   = "./a"\n  for_each = var.x\n  stop     = true\n}\n',
        "a/main.tf": 'module "b" {\n  source = "../b"\n  pause  = var.stop\n}\n',
        "b/db.tf": resource("count = 1\npaused = local.p") + "locals {\n  p = var.pause\n}\n",
    }
    entry = change(*PAUSING, module='module.a["x.module.y"].module.b', key="[0]")
    report = verify(plan(entry), files)
    assert report.places == [("b/db.tf", 3)]
    assert "The value is set at main.tf:4" in report.text


def test_an_input_of_the_root_module_is_named(verify):
    document = plan(change(*PAUSING), variables={"stop": {"value": True}})
    assert "the input `var.stop`" in verify(document, resource("paused = var.stop")).text


def test_a_remote_module_is_located_at_its_call(verify):
    source = '\nmodule "a" {\n  source = "acme/db/atlas"\n}\n'
    assert verify(plan(change(*PAUSING, module="module.a")), source).places == [("main.tf", 2)]


def test_an_override_file_wins(verify):
    files = {"main.tf": resource("paused = false"), "a_override.tf": resource("paused = true")}
    assert verify(plan(change(*PAUSING)), files).places == [("a_override.tf", 2)]
