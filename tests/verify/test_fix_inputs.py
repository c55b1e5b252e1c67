"""`--fix` reorders a list where it is written, which may be far from the cluster."""

import json

import pytest

from .plans import change, cluster, in_blocks, plan, region, shard, zones
from .sources import ADDRESS, resource

LOOP = "flatten([for zone in %s : [for n in range(zone.shards) : { zone_name = zone.name }]])"
EU, US = '{ name = "EU", shards = 2 }', '{ name = "US", shards = 1 }'
WRONG, RIGHT = f"[\n  {EU}, # home\n  {US},\n]", f"[\n  {US},\n  {EU}, # home\n]"
GIVEN = [{"name": "EU", "shards": 2}, {"name": "US", "shards": 1}]
SWAPPED = zones("US", "EU", "EU"), zones("EU", "EU", "US")


def module(collection="var.zones", variable="type = any", more=""):
    text = resource(f"replication_specs = {LOOP % collection}{more}")
    return f'{text}variable "zones" {{\n{variable}\n}}\n'


def swap(given=GIVEN, **more):
    return plan(change(*SWAPPED, **more), variables={"zones": {"value": given}})


def call(name, argument):
    return f'module "{name}" {{\nsource = "./m"\n{argument}\n}}\n'


@pytest.fixture
def reorders(verify, tree):
    """Each `@` in the files is the list, and nothing else may change."""

    def run(document, files, wrong=WRONG, right=RIGHT):
        report = verify(document, {k: v.replace("@", wrong) for k, v in files.items()}, "--fix")
        assert {name: tree.read(name) for name in files} == {
            name: text.replace("@", right) for name, text in files.items()
        }, report.text
        assert verify(document, {}, "--fix").files == []

    return run


@pytest.mark.parametrize(
    "files",
    [
        {"main.tf": module(), "terraform.tfvars": "a = 1\nzones = @\n"},
        {"main.tf": module(), "envs/prod.tfvars": "zones = @\n", "dev.tfvars": f"zones = [{EU}]\n"},
        {"main.tf": module(), "terraform.tfvars": f"zones = {WRONG}", "a.auto.tfvars": "zones = @"},
        {"main.tf": module(variable="default = @")},
        {"main.tf": module(variable=f"default = {WRONG}"), "terraform.tfvars": "zones = @\n"},
        {"main.tf": module("local.zones"), "locals.tf": "locals {\nzones = @\n}\n"},
        {"main.tf": module("distinct(var.on ? var.zones : [])"), "terraform.tfvars": "zones = @"},
        {"main.tf": module(), "terragrunt.hcl": "inputs = {\n  zones = @\n}\n"},
        {"main.tf": module(), "main.tofu": module(), "terraform.tfvars": "zones = @\n"},
        {"main.tf": module(variable="default = @"), "x.tofu": "locals {}\n"},
    ],
)
def test_an_input_of_the_root(reorders, files):
    reorders(swap(), files)


def test_a_json_file_of_variables(reorders):
    files = {"main.tf": module(), "terraform.tfvars.json": '{"zones": @}\n'}
    reorders(swap(), files, json.dumps(GIVEN), json.dumps(GIVEN[::-1]))


def test_a_module_argument_leaves_other_calls_alone(reorders):
    calls = call("a", "zones = @") + call("b", f"zones = {WRONG}")
    in_order = change(*[SWAPPED[1]] * 2, module="module.b")
    document = plan(change(*SWAPPED, module="module.a"), in_order)
    reorders(document, {"main.tf": calls, "m/main.tf": module()})


def test_one_entry_of_a_map_of_clusters(reorders):
    root = call("m", "for_each = var.all\nzones = each.value.zones") + 'variable "all" {}\n'
    values = f"all = {{\na = {{ zones = {WRONG} }}\nb = {{ zones = @ }}\n}}\n"
    document = plan(
        change(*[SWAPPED[1]] * 2, module='module.m["a"]'),
        change(*SWAPPED, module='module.m["b"]'),
        variables={"all": {"value": dict.fromkeys("ab", {"zones": GIVEN})}},
    )
    reorders(document, {"main.tf": root, "m/main.tf": module(), "terraform.tfvars": values})


def test_a_dynamic_block(reorders):
    block = f'dynamic "replication_specs" {{\nfor_each = {LOOP % "var.zones"}\ncontent {{}}\n}}'
    source = resource(block) + 'variable "zones" {\ndefault = @\n}\n'
    document = plan(change(*map(in_blocks, SWAPPED)), variables={"zones": {"value": GIVEN}})
    reorders(document, {"main.tf": source})


def test_the_regions_of_one_zone(reorders):
    regions = "[for name in zone.regions : { region_name = upper(name) }]"
    body = f"replication_specs = [for zone in local.zones : {{ region_configs = {regions} }}]"
    local = 'locals {\nzones = [{ regions = ["us-a", "us-b"] }, { regions = @ }]\n}\n'
    us, a, b = shard("US", region("US_A"), region("US_B")), region("EU_A", 0), region("EU_B", 0)
    document = plan(change(cluster(us, shard("EU", b, a)), cluster(us, shard("EU", a, b))))
    reorders(document, {"main.tf": resource(body) + local}, '["eu-a", "eu-b"]', '["eu-b", "eu-a"]')


def test_an_index_into_the_regions_of_each_zone_is_no_obstacle(reorders):
    ranks = "\nranks = [for zone in var.zones : [for n, region in zone.regions : 7 - n]]"
    reorders(swap(), {"main.tf": module(variable="default = @", more=ranks)})


def test_a_reader_of_what_all_shards_share_keeps_its_index(reorders):
    size = f"{ADDRESS}.replication_specs[0].region_configs[0].electable_specs.instance_size"
    source = module(variable="default = @") + f'output "size" {{\n  value = {size}\n}}\n'
    reorders(swap(), {"main.tf": source})


@pytest.mark.parametrize(
    "files, reason",
    [
        ({"main.tf": module()}, "not written out"),
        (
            {
                "main.tf": module(
                    "[for n, z in var.zones : merge(z, { n = n })]", f"default = {WRONG}"
                )
            },
            "main.tf:2 depends on positions",
        ),
        ({"main.tf": module(), "terraform.tfvars": f"zones = {RIGHT}"}, "not written out"),
        (
            {"main.tf": module(), "a.tfvars": f"zones = {WRONG}", "b.tfvars": f"zones = {WRONG}"},
            "from a.tfvars:1 or b.tfvars:1",
        ),
        ({"main.tf": module("reverse(var.zones)", f"default = {WRONG}")}, "sorts the items"),
        (
            {"main.tf": module(variable=f"default = {WRONG}", more="\nname = var.zones[0].name")},
            "main.tf:3 depends on positions",
        ),
        (
            {
                "main.tf": module("local.zones") + f"locals {{\nzones = {WRONG}\n}}\n",
                "dns.tf": 'output "o" {\nvalue = [for n, zone in local.zones : n]\n}\n',
            },
            "dns.tf:2 depends on positions",
        ),
    ],
)
def test_lists_that_are_left(declined, files, reason):
    assert reason in declined(swap(), files)


def test_a_default_that_another_call_needs_as_it_is(declined):
    files = {
        "main.tf": call("a", "") + call("b", ""),
        "m/main.tf": module(variable=f"default = {WRONG}"),
    }
    document = plan(
        change(*SWAPPED, module="module.a"), change(*[SWAPPED[1]] * 2, module="module.b")
    )
    assert f"module.b.{ADDRESS} shares this code" in declined(document, files)


def test_a_patch_never_shows_a_secret_beside_the_list(declined):
    document = swap()
    document["variables"]["key"] = {"value": "abc"}
    document["configuration"] = {"root_module": {"variables": {"key": {"sensitive": True}}}}
    files = {"main.tf": module(), "terraform.tfvars": f'key = "abc"\nzones = {WRONG}\n'}
    assert "would show a sensitive value" in declined(document, files)
