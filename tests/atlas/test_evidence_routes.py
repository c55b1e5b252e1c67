"""A guard is written however a value reaches the cluster."""

import re

import pytest

from ..samples import CLUSTER, SHARDED, adding, call, output

ROOT_REGION = '  provider_region_name        = "US_EAST_1"\n'


def with_regions(for_each, name="regions_config.value.name", more=""):
    block = f"""cluster_type = "REPLICASET"
  replication_specs {{
    num_shards = 1
    dynamic "regions_config" {{
      for_each = {for_each}
      content {{
        region_name     = {name}
        priority        = 7
        electable_nodes = 3
        {more}
      }}
    }}
  }}"""
    return adding(CLUSTER.replace(ROOT_REGION, ""), block)


def variable(constraint, default):
    return f'variable "v" {{\n  type = {constraint}\n  default = {default}\n}}\n'


def test_through_the_output_of_a_local_module(migrate):
    text = adding(CLUSTER, "mongo_db_major_version = module.child.value") + call("./settings")
    changed = migrate({"main.tf": text, "settings/main.tf": output('"7"')}).changed
    assert 'format("%.1f", module.child.value)' in changed["main.tf"]


def test_through_the_keys_of_a_map(migrate):
    text = with_regions("var.v", "regions_config.key") + variable(
        "map(number)", "{ US-EAST-1 = 3 }"
    )
    assert re.search(r'region_name += replace\(\w+, "-", "_"\)', migrate(text).changed["main.tf"])


def test_through_a_template(migrate):
    text = CLUSTER.replace('"US_EAST_1"', '"US-EAST-${var.n}"')
    assert 'replace("US-EAST-${var.n}", "-", "_")' in migrate(text).changed["main.tf"]


@pytest.mark.parametrize("regions", ["slice(var.v, 0, 1)", "concat([var.v]...)"])
def test_through_a_function_that_keeps_the_elements(migrate, regions):
    typed = variable("list(object({ name = string, n = optional(number) }))", "[]")
    text = with_regions(regions, more="analytics_nodes = try(regions_config.value.n, 0)") + typed
    assert re.search(r"coalesce\(try\(\w+\.n, 0\), 0\)", migrate(text).changed["main.tf"])


@pytest.mark.parametrize(
    "regions, constraint",
    [("concat(var.v, var.v)", "list(object({ name = string }))"), ("var.v", "any")],
)
def test_a_region_that_the_set_absorbed_still_counts_once(migrate, regions, constraint):
    twice = '[{ name = "US_EAST_1" }, { name = "US_EAST_1" }]'
    after = migrate(with_regions(regions) + variable(constraint, twice)).changed["main.tf"]
    assert f"distinct({regions})" in after


def test_a_new_path_joins_the_list_that_is_in_force(migrate):
    override = SHARDED.splitlines()[0] + "\n  delete_on_create_timeout = false\n}\n"
    base = adding(SHARDED, "lifecycle { ignore_changes = [tags] }")
    changed = migrate({"main.tf": base, "override.tf": override}).changed
    assert "[tags, delete_on_create_timeout]" in changed["main.tf"]
    assert "override.tf" not in changed


def test_a_dedicated_region_still_reads_as_having_an_empty_backing_provider(migrate):
    read = "mongodbatlas_advanced_cluster.events.replication_specs[0].region_configs[0]"
    after = migrate(SHARDED + output(f"{read}.backing_provider_name")).changed["main.tf"]
    assert f'join("", {read}.backing_provider_name[*])' in after


def test_what_is_read_only_inside_a_dynamic_block_gets_no_local(migrate):
    spec = """dynamic "read_only_specs" {
        for_each = var.extra == null ? [] : [1]
        content {
          instance_size = "M30"
          disk_size_gb  = var.extra.size_of_the_disk_of_the_read_only_nodes
        }
      }
      electable_specs {"""
    text = adding(SHARDED.replace("electable_specs {", spec), "disk_size_gb = var.v")
    after = migrate(text + variable("number", "null")).changed["main.tf"]
    assert "var.extra" not in after.partition("resource ")[0]


@pytest.mark.parametrize("part, is_refused", [("replication_specs", True), ("name", False)])
def test_a_trigger_that_would_also_fire_on_a_resize_is_refused(migrate, part, is_refused):
    trigger = f"lifecycle {{ replace_triggered_by = [mongodbatlas_cluster.main.{part}] }}"
    result = migrate(CLUSTER + f'resource "terraform_data" "reseed" {{\n  {trigger}\n}}\n')
    assert ("unsupported-read" in result.names()) == is_refused == (not result.changed)


@pytest.mark.parametrize(
    "value",
    ["local.huge.size", "length([for a in range(999) : [for b in range(999) : a if false]])"],
)
def test_an_absurd_value_is_refused_with_its_limit(migrate, value):
    doubling = "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
    text = adding(CLUSTER, f"disk_size_gb = {value}")
    text += 'locals {\n  huge = yamldecode(file("huge.yaml"))\n}\n'
    result = migrate({"main.tf": text, "huge.yaml": f"size: 1\na0: &a0 1\n{doubling}"})
    assert (result.names(), result.changed) == (["value-too-large"], {})


SIX = 'length(split(",", "a,b,c")) * 4 / 2'
CALL = 'module "db" {{\n  source = "./db"\n  shards = {}\n}}\n'


@pytest.mark.parametrize(
    "files",
    [
        {"main.tf": CALL.format(SIX)},
        {"terragrunt.hcl": f'terraform {{ source = "./db" }}\ninputs = {{ shards = {SIX} }}\n'},
        {"main.tf": CALL.format('yamldecode(file("a.yaml")).a'), "a.yaml": "a: 6"},
    ],
    ids=["argument", "terragrunt", "yaml"],
)
def test_a_value_gives_the_same_rewrite_wherever_it_is_written(migrate, files):
    scaled = [
        "auto_scaling_disk_gb_enabled = true",
        "lifecycle { ignore_changes = [disk_size_gb] }",
    ]
    module = adding(CLUSTER, 'cluster_type = "SHARDED"', "num_shards = var.shards", *scaled)
    result = migrate({"db/main.tf": module + 'variable "shards" { type = number }\n', **files})
    paths = re.findall(r"replication_specs\[(\d+)\]", result.changed["db/main.tf"])
    assert set(paths) == set("012345") and "ignore-changes-bound" not in result.names()
