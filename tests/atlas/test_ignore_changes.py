"""The paths that protect an auto-scaled cluster: how many, how they grow, and how they go."""

import re

import pytest

from ..samples import CLUSTER, SHARDED, adding, output

SCALING = adding(
    CLUSTER,
    "auto_scaling_compute_enabled = true",
    'provider_auto_scaling_compute_max_instance_size = "M40"',
    "lifecycle {\n    ignore_changes = [provider_instance_size_name]\n  }",
)
BY_VARIABLE = adding(SCALING, "num_shards = var.shards") + 'variable "shards" { type = number }\n'
SPEC = '{ instance_size = "M10", node_count = 3 }'
REGION = f"{{ electable_specs = {SPEC}, auto_scaling = {{ compute_enabled = true }} }}"
PATH = "replication_specs[0].region_configs[0].electable_specs.instance_size"


def caller(shards):
    return f'module "db" {{\n  source = "../db"\n  shards = {shards}\n}}\n'


def migrated(specs, paths=PATH, cluster_type="SHARDED"):
    return f"""\
resource "mongodbatlas_advanced_cluster" "main" {{
  cluster_type      = "{cluster_type}"
  replication_specs = {specs}

  lifecycle {{
    ignore_changes = [{paths}]
  }}
}}
"""


def shards(count, *regions):
    return f"[for shard in range({count}) : {{ region_configs = [{', '.join(regions)}] }}]"


def covered(text):
    return re.findall(r"specs\[(\d+)\]\.region_configs\[(\d+)\]\.([a-z]+)", text)


def test_the_list_covers_what_the_callers_show_and_no_more(migrate):
    result = migrate({"db/main.tf": BY_VARIABLE, "a/main.tf": caller(1), "b/main.tf": caller(2)})
    assert len(covered(result.changed["db/main.tf"])) == 2
    assert "ignore-changes-bound" not in result.names()


@pytest.mark.parametrize("files", [{}, {"a/main.tf": caller(2), "b/main.tf": caller("var.any")}])
def test_an_unseen_count_is_padded_and_says_so(migrate, files):
    result = migrate({"db/main.tf": BY_VARIABLE, **files})
    assert len(covered(result.changed["db/main.tf"])) == 4
    assert "# Covers up to 4 shards.\n" in result.changed["db/main.tf"]
    assert result.names().count("ignore-changes-bound") == 1


def test_a_cluster_that_gains_shards_fails_the_check_until_it_is_extended(tree, cli):
    tree.write({"main.tf": adding(SCALING, "num_shards = 2")})
    cli("rewrite")
    assert cli("rewrite", "--check").status == 0
    tree.write({"main.tf": tree.read("main.tf").replace("range(2)", "range(3)")})
    assert cli("rewrite", "--check").status == 1
    cli("rewrite")
    assert [shard for shard, _, _ in covered(tree.read("main.tf"))] == ["0", "1", "2"]
    assert cli("rewrite", "--check").status == 0


def test_new_regions_and_read_only_nodes_are_covered(migrate):
    reading = REGION.replace("electable_specs", "read_only_specs")
    found = covered(migrate(migrated(shards(1, REGION, reading))).changed["main.tf"])
    assert sorted(found) == [("0", at, spec) for at in "01" for spec in ("electable", "read")]


def test_a_zone_that_does_not_scale_is_not_covered(migrate):
    fixed = f"{{ region_configs = [{{ electable_specs = {SPEC} }}] }}"
    assert migrate(migrated(f"[{{ region_configs = [{REGION}] }}, {fixed}]")).changed == {}


@pytest.mark.parametrize("target", [1, 2])
def test_a_list_that_was_short_before_is_extended_in_the_same_run(migrate, target):
    region = SHARDED[SHARDED.index("    region_configs") : SHARDED.index("  }\n}")]
    scaling = region.replace("priority ", "auto_scaling { compute_enabled = true }\npriority ")
    path = PATH.replace(".instance", "[0].instance")
    text = adding(
        SHARDED.replace(region, scaling * 2), f"lifecycle {{ ignore_changes = [{path}] }}"
    )
    once = migrate(text, target=target).changed
    assert len(covered(once["main.tf"])) == 4
    assert migrate(once, target=target).changed == {}


def test_effective_fields_runs_only_when_selected(migrate):
    text = migrated(shards(1, REGION), cluster_type="REPLICASET")
    assert migrate(text).changed == {}
    result = migrate(text, select=("effective-fields",))
    after = result.changed["main.tf"]
    assert result.names() == ["zone-name-omitted"]
    assert "use_effective_fields = true" in after and "lifecycle" not in after
    assert migrate(after, select=("effective-fields",)).changed == {}


def test_effective_fields_keeps_what_it_does_not_protect(migrate):
    analytics = PATH.replace("electable", "analytics")
    text = migrated(shards(1, REGION), f"tags, {PATH}, {analytics}")
    after = migrate(text, select=("effective-fields",)).changed["main.tf"]
    assert covered(after) == [("0", "0", "analytics")] and "tags" in after


@pytest.mark.parametrize(
    "specs",
    [shards(2, REGION), shards("var.n", REGION), shards(1, REGION.replace("true", "var.on"))],
)
def test_effective_fields_leaves_a_cluster_that_it_would_not_protect(migrate, specs):
    result = migrate(migrated(specs), select=("effective-fields",))
    assert (result.changed, result.names()) == ({}, ["effective-fields-unfit"])


def test_a_stale_reader_and_a_short_list_are_mended_in_one_run(migrate):
    reader = output("mongodbatlas_advanced_cluster.main.connection_strings[0].standard")
    after = migrate(migrated(shards(2, REGION)) + reader).changed["main.tf"]
    assert len(covered(after)) == 2 and "connection_strings.standard" in after


def ignoring(resource, *paths):
    return adding(resource, f"lifecycle {{\n    ignore_changes = [{', '.join(paths)}]\n  }}")


SIZE, SPECS = "provider_instance_size_name", "replication_specs"
WITH_DISK = adding(SHARDED, "disk_size_gb = 40")


@pytest.mark.parametrize(
    "text", [ignoring(CLUSTER, SIZE, SPECS), ignoring(WITH_DISK, SPECS, "disk_size_gb")]
)
def test_no_path_is_written_inside_one_that_is_listed(migrate, text):
    assert "ignore_changes = [replication_specs]\n" in migrate(text).changed["main.tf"]


@pytest.mark.parametrize(
    "text, target, names",
    [
        (ignoring(CLUSTER, SPECS), 2, ["ignore-changes-meaning"]),
        (ignoring(adding(CLUSTER, "disk_size_gb = 9"), SIZE, SPECS), 2, ["ignore-changes-meaning"]),
        (ignoring(CLUSTER, SIZE, SPECS), 2, ["edits-ignored"]),
        (ignoring(CLUSTER, SIZE, SPECS, "provider_name", "provider_region_name"), 2, []),
        (ignoring(WITH_DISK, SPECS), 2, ["ignore-changes-meaning"]),
        (ignoring(WITH_DISK, SPECS), 1, ["auto-scaled-size", "first-plan"]),
        (ignoring(WITH_DISK, SPECS, "disk_size_gb"), 2, []),
        (ignoring(SHARDED, SPECS), 2, []),
    ],
)
def test_ignoring_all_specs_is_reported_for_what_moves_into_them(migrate, text, target, names):
    assert migrate(text, target=target).names() == names
