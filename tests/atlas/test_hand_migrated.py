"""Clusters that a person, or another tool, has put into the syntax of provider 2.x."""

import json

import pytest

from ..samples import call
from .test_renamed_types import ROOT, names, state

REGION = """{
      provider_name   = "AWS"
      region_name     = "EU_WEST_1"
      priority        = 7
      electable_specs = { instance_size = "M30", node_count = 3 }
      %s
    }"""


def cluster(in_region="", more="", specs="[{ region_configs = [%s] }]", name='"shop"'):
    return f"""\
resource "mongodbatlas_advanced_cluster" "db" {{
  project_id        = "p1"
  name              = {name}
  cluster_type      = "SHARDED"
  replication_specs = {specs.replace("%s", REGION % in_region)}
  {more}
}}
"""


def ignoring(path):
    return f"lifecycle {{ ignore_changes = [{path}] }}"


@pytest.mark.parametrize(
    "text, line",
    [
        (cluster("read_only_nodes = 2"), 10),
        (cluster("disk_size_gb = 40"), 10),
        (cluster("auto_scaling = var.on ? { auto_scaling_compute_enabled = true } : null"), 10),
        (
            cluster("analytics_nodes = 1", specs="[for i in range(2) : { region_configs = [%s] }]"),
            10,
        ),
        (cluster("auto_scaling = local.s") + "locals { s = { provider_disk_iops = 1 } }\n", 14),
        (cluster("auto_scaling = var.s") + 'variable "s" { default = { disk_size_gb = 1 } }\n', 10),
    ],
)
def test_a_key_that_terraform_would_drop_is_an_error_on_its_line(migrate, text, line):
    assert migrate(text) == ({}, [("dead-key", "main.tf", line)])


def test_a_key_that_a_later_release_may_know_is_not(migrate):
    assert migrate(cluster("tier_of_the_future = 1")) == ({}, [])


@pytest.mark.parametrize("left", ["replication_factor = 3", 'tags {\n key = "a"\n value = "b"\n}'])
def test_what_is_left_beside_the_objects_is_an_error(migrate, left):
    assert migrate(cluster(more=left)) == ({}, [("removed-argument", "main.tf", 12)])


def test_shards_are_written_out_beside_a_dead_key(migrate):
    text = cluster("read_only_nodes = 2", specs="[{\n num_shards = 2\n region_configs = [%s]\n}]")
    migrated = migrate(text)
    assert (
        "range(2)" in migrated.changed["main.tf"] and "flatten" not in migrated.changed["main.tf"]
    )
    assert migrated.names() == migrate(migrated.changed).names() == ["dead-key"]


SIZE = "replication_specs[%d].region_configs[0].electable_specs.instance_size"


@pytest.mark.parametrize(
    "old, new",
    [
        ("replication_specs[1].region_configs[0].electable_specs[0].instance_size", [SIZE % 1]),
        ("advanced_configuration[0].oplog_size_mb", ["[advanced_configuration.oplog_size_mb]"]),
        ("provider_instance_size_name", [SIZE % 0, SIZE % 1]),
        ("cloud_backup, backup_enabled, srv_address", ["[backup_enabled"]),
    ],
)
def test_an_old_path_in_ignore_changes_is_mended(migrate, old, new):
    specs = "[for i in range(2) : { region_configs = [%s] }]"
    changed, findings = migrate(cluster(more=ignoring(old), specs=specs))
    assert all(path in changed["main.tf"] for path in new) and old not in changed["main.tf"]
    assert findings == [] and migrate(changed) == ({}, [])


def test_an_old_path_is_reported_where_the_shards_cannot_be_counted(migrate):
    text = cluster(more=ignoring("provider_instance_size_name"), specs="data.external.a.specs")
    assert migrate(text) == ({}, [("removed-argument", "main.tf", 6)])


def holding(*addresses):
    resources = [
        {
            "mode": "managed",
            "type": type,
            "name": name,
            "instances": [{"attributes": {"name": "shop"}}],
        }
        for type, name in (each.split(".") for each in addresses)
    ]
    return json.dumps(json.loads(state()) | {"resources": resources})


@pytest.mark.parametrize("old", ["mongodbatlas_cluster.db", "mongodbatlas_cluster.main"])
def test_a_missing_move_is_written_from_the_state(tree, run, old):
    files = {"main.tf": ROOT + cluster(), "s.tfstate": holding(old)}
    for _ in range(2):
        assert run(files, "--state=s.tfstate") == []
        assert tree.read("main.tf").count(f"moved {{\n  from = {old}\n") == 1
        files = {}


@pytest.mark.parametrize(
    "name, stored",
    [
        ("data.external.a.name", ["mongodbatlas_cluster.db"]),
        ('"shop"', ["mongodbatlas_cluster.db", "mongodbatlas_advanced_cluster.db"]),
        ('"shop"', ["mongodbatlas_serverless_instance.db"]),
    ],
    ids=["unknown name", "imported by hand", "serverless"],
)
def test_a_cluster_that_the_plan_would_delete_is_an_error(tree, run, name, stored):
    files = {"main.tf": ROOT + cluster(name=name), "s.tfstate": holding(*stored)}
    assert names(run(files, "--state=s.tfstate")) == ["not-handed-over"]
    assert tree.read("main.tf") == files["main.tf"]


def test_a_unit_that_is_rewritten_but_not_applied_has_its_handover(run):
    unit = 'terraform {\n  source = "../db"\n}\n'
    moved = (
        "moved {\n  from = mongodbatlas_cluster.db\n  to   = mongodbatlas_advanced_cluster.db\n}\n"
    )
    files = {"dev/terragrunt.hcl": unit, "s": holding("mongodbatlas_cluster.db")}
    assert run(files | {"db/main.tf": ROOT + cluster() + moved}, "--state=dev=s") == []
    found = run({"db/main.tf": ROOT + cluster(name="data.external.a.name")}, "--state=dev=s")
    assert names(found) == ["not-handed-over"]


def test_a_cluster_with_no_likely_heir_may_go(run):
    files = {"main.tf": ROOT + cluster(name='"other"'), "s": holding("mongodbatlas_cluster.old")}
    assert run(files, "--state=s") == []


def test_the_iterator_of_a_dynamic_block_that_is_gone_is_an_error(migrate):
    text = cluster(more="tags = { for name, text in var.tags : name => tags.value }")
    assert migrate(text) == ({}, [("invalid-input", "main.tf", 12)])


def test_a_name_that_another_cluster_had_already_is_an_error(migrate):
    assert migrate({"a.tf": cluster(), "b.tf": cluster()}) == ({}, [("invalid-input", "b.tf", 1)])


@pytest.mark.parametrize("regions", ["var.regions", "local.regions"])
def test_a_key_that_the_code_reads_for_itself_is_not_dead(migrate, regions):
    given = '[{ region_name = "EU_WEST_1", node_count = 3 }]'
    declared = f'variable "regions" {{ default = {given} }}\nlocals {{ regions = {given} }}\n'
    region = "merge(each, { electable_specs = { node_count = each.node_count } })"
    specs = f"[{{ region_configs = [for each in {regions} : {region}] }}]"
    assert migrate(declared + cluster(specs=specs)) == ({}, [])


def test_old_shards_and_an_old_path_are_mended_in_one_run(migrate):
    specs = "[{\n num_shards = 2\n region_configs = [%s]\n}]"
    changed, _ = migrate(cluster(more=ignoring("provider_instance_size_name"), specs=specs))
    assert SIZE % 1 in changed["main.tf"] and migrate(changed) == ({}, [])


TWO_SHARDS = "[{\n num_shards = 2\n region_configs = [%s]\n}]"
ON_2 = ROOT.replace("~> 1.41", "~> 2.0")


def test_a_shard_count_that_provider_2_has_been_dropping_is_a_dead_key(migrate):
    files = {"main.tf": cluster(specs=TWO_SHARDS), "root.tf": ON_2}
    assert migrate(files) == ({}, [("dead-key", "main.tf", 6)])


def test_a_shard_count_counts_in_code_that_provider_2_never_read(migrate):
    changed, _ = migrate(ON_2 + cluster(specs=TWO_SHARDS, more="disk_size_gb = 40"))
    assert "range(2)" in changed["main.tf"]


@pytest.mark.parametrize("old", ["mongodbatlas_serverless_instance.db", "mongodbatlas_cluster.a"])
def test_a_flex_resource_that_was_written_by_hand_must_be_imported(tree, run, old):
    flex = 'resource "mongodbatlas_flex_cluster" "db" {\n  name = "shop"\n}\n'
    (finding,) = run({"main.tf": ON_2 + flex, "s": holding(old)}, "--state=s")
    assert finding["message"].endswith("an `import` for mongodbatlas_flex_cluster.db")
    assert tree.read("main.tf") == ON_2 + flex


def test_an_heir_in_another_module_is_named_by_its_whole_address(run):
    files = {"main.tf": ON_2 + call("./db", "db"), "db/main.tf": cluster()}
    (finding,) = run(files | {"s": holding("mongodbatlas_cluster.db")}, "--state=s")
    assert "if that is module.db.mongodbatlas_advanced_cluster.db now" in finding["message"]


FROM = "from = mongodbatlas_cluster.db"
IMPORTED = 'import {\n  to = mongodbatlas_advanced_cluster.db\n  id = "p1-shop"\n}\n'


@pytest.mark.parametrize("flags", [[], ["--state=s"]])
@pytest.mark.parametrize("destroy", [None, "true", "false"])
def test_a_removed_block_that_destroys_the_cluster_is_an_error(run, flags, destroy):
    lifecycle = f"lifecycle {{ destroy = {destroy} }}" if destroy else ""
    text = f"removed {{\n{FROM}\n{lifecycle}\n}}\n" + ON_2 + cluster() + IMPORTED
    findings = run({"main.tf": text, "s": holding("mongodbatlas_cluster.db")}, *flags)
    errors = [(each["name"], each["line"]) for each in findings]
    assert errors == ([] if destroy == "false" else [("not-handed-over", 1)])


def test_a_move_to_an_address_that_nothing_declares_is_an_error(tree, run):
    text = f"moved {{\n{FROM}\nto = mongodbatlas_advanced_cluster.bd\n}}\n" + ON_2 + cluster()
    findings = run({"main.tf": text, "s": holding("mongodbatlas_cluster.db")}, "--state=s")
    assert names(findings) == ["not-handed-over"] and tree.read("main.tf") == text


@pytest.mark.parametrize(
    "more, is_error",
    [
        ("", True),
        ("moved {\nfrom = module.old.mongodbatlas_cluster.db\nto = %s.db\n}\n", False),
        (call("acme/db/aws", "old"), False),
    ],
    ids=["call is gone", "moved out", "not installed"],
)
def test_a_cluster_that_was_taken_out_of_its_module(run, more, is_error):
    stored = json.loads(holding("mongodbatlas_cluster.db"))
    stored["resources"][0]["module"] = "module.old"
    text = ON_2 + cluster() + more.replace("%s", "mongodbatlas_advanced_cluster")
    findings = run({"main.tf": text, "s": json.dumps(stored)}, "--state=s")
    assert ("not-handed-over" in names(findings)) == is_error


def test_a_mended_path_needs_no_major_release(tree, cli):
    library = ON_2.replace('provider "mongodbatlas" {}', 'variable "name" {}')
    tree.write({"main.tf": library + cluster(more=ignoring("provider_instance_size_name"))})
    steps = json.loads(cli("rewrite", "--format", "json").out)["next"]
    assert steps[-1].startswith("# Release this module. ")
