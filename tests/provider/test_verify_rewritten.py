"""`verify --fix` on what the rewrite makes of modules that are driven by variables."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from .fake_atlas import events
from .test_verify import changes, verify

ZONES = """variable "zones" {
  type = list(object({ name = string, shards = number, regions = list(string) }))
}

resource "mongodbatlas_cluster" "world" {
  project_id                  = var.project_id
  name                        = "world"
  cluster_type                = "GEOSHARDED"
  cloud_backup                = true
  provider_name               = "AWS"
  provider_instance_size_name = "M30"

  dynamic "replication_specs" {
    for_each = var.zones
    content {
      zone_name  = replication_specs.value.name
      num_shards = replication_specs.value.shards

      dynamic "regions_config" {
        for_each = replication_specs.value.regions
        content {
          region_name     = regions_config.value
          priority        = 7 - regions_config.key
          electable_nodes = 3
        }
      }
    }
  }
}

output "size" {
  value = mongodbatlas_cluster.world.provider_instance_size_name
}
"""
EUROPE = '  { name = "Europe", shards = 2, regions = ["EU_WEST_1"] }, # Stays in the EU\n'
AMERICA = '  { name = "America", shards = 1, regions = ["US_EAST_1"] },\n'
ASIA = '  { name = "Asia", shards = 1, regions = ["AP_SOUTH_1"] },\n'


@pytest.mark.parametrize("target", [1, 2])
def test_zones_are_put_in_order_in_their_tfvars_file(deployed, target):
    workspace = deployed("zones")
    values = workspace.folder / "zones.auto.tfvars"
    values.write_text(f"zones = [\n{EUROPE}{AMERICA}{ASIA}]\n")
    (workspace.folder / "main.tf").write_text(ZONES)
    workspace.rewrite(target)
    workspace.init(provider=target)
    rewritten = (workspace.folder / "main.tf").read_text()

    assert verify(workspace, "--fix") == (1, {"plan-reorders-zones"})

    assert values.read_text() == f"zones = [\n{ASIA}{AMERICA}{EUROPE}]\n"
    assert (workspace.folder / "main.tf").read_text() == rewritten
    assert changes(workspace) == ["output size: None -> 'M30'"]


@pytest.mark.parametrize("target", [1, 2])
def test_scaled_sizes_are_ignored_in_one_round(deployed, target):
    workspace = deployed("auto-scaled-variable-shards")
    workspace.edit("main.tf", "provider_instance_size_name, disk_size_gb", "tags")
    workspace.rewrite(target)
    workspace.init(provider=target)

    assert verify(workspace, "--fix") == (1, {"plan-undoes-scaling"})

    assert changes(workspace) == []
    assert '"M50"' not in (workspace.folder / "main.tf").read_text()


def test_a_size_that_only_the_apply_tells_fails_wherever_verify_runs(deployed, tmp_path):
    workspace = deployed("state-only-arguments")
    workspace.edit("main.tf", '"M10"', "terraform_data.size.output")
    (workspace.folder / "size.tf").write_text(
        'resource "terraform_data" "size" {\n  input = "M20"\n}\n'
    )
    workspace.rewrite(1)
    workspace.init(provider=1)
    assert verify(workspace, "--accept=terraform_data.size") == (1, {"plan-changes-cluster"})

    (tmp_path / "empty").mkdir()
    done = workspace.tf_migrate("verify", "plan.json", str(tmp_path / "empty"), "--format=json")
    assert "source was not found" in json.loads(done.stdout)["findings"][0]["message"]


def plan_and_fix(workspace):
    """Runs `tf-migrate plan --fix`, and returns its exit status and report."""
    command = [Path(sys.executable).with_name("tf-migrate"), "plan", "--fix"]
    with workspace.environment() as environment:
        done = subprocess.run(
            command, cwd=workspace.folder, env=environment, capture_output=True, text=True
        )
    return done.returncode, done.stdout


def settles(workspace):
    workspace.init(provider=2)
    status, report = plan_and_fix(workspace)
    assert status == 0, report
    return (workspace.folder / "main.tf").read_text()


@pytest.mark.parametrize("target", [1, 2])
def test_zones_from_a_map_get_a_list_of_keys(deployed, target):
    workspace = deployed("zones")
    source = ZONES.replace("list(object({ name = string,", "map(object({")
    source = source.replace("replication_specs.value.name", "replication_specs.key")
    zones = re.sub(r'\{ name = "(\w+)",', r"\1 = {", EUROPE + AMERICA + ASIA)
    (workspace.folder / "zones.auto.tfvars").write_text(f"zones = {{\n{zones}}}\n")
    (workspace.folder / "main.tf").write_text(source)
    workspace.rewrite(target)
    workspace.init(provider=target)

    assert verify(workspace, "--fix") == (1, {"plan-reorders-zones"})

    assert '["Asia", "America", "Europe"]' in (workspace.folder / "main.tf").read_text()
    assert changes(workspace) == ["output size: None -> 'M30'"]


def test_what_the_rewrite_had_to_assume(deployed):
    workspace = deployed("grown-outside")
    workspace.rewrite(2)
    text = settles(workspace)
    assert "range(3)" in text and "node_count    = 5" in text


def test_guards_for_values_that_the_rewrite_could_not_see(deployed):
    workspace = deployed("no-replication-specs")
    names = {"region": "EU-CENTRAL-1", "disk": "0", "release": "8", "system": ""}
    arguments = """provider_region_name = var.region
  disk_size_gb = var.disk
  mongo_db_major_version = var.release
  version_release_system = var.system
  #"""
    workspace.edit("main.tf", "provider_region_name", arguments)
    declared = "".join(f'variable "{name}" {{}}\n' for name in names)
    (workspace.folder / "variables.tf").write_text(declared)
    workspace.rewrite(2)
    typed = "".join(f'{name} = "{value}"\n' for name, value in names.items())
    (workspace.folder / "typed.auto.tfvars").write_text(typed)
    text = settles(workspace)
    assert all(f"var.{name}" in text for name in names)


def test_drift_and_a_pending_edit_stay_as_they_are(deployed):
    workspace = deployed("no-replication-specs")
    workspace.edit("main.tf", '"M20"', '"M40"\n  termination_protection_enabled = true')
    workspace.rewrite(2)
    written = (workspace.folder / "main.tf").read_text()
    workspace.init(provider=2)
    status, report = plan_and_fix(workspace)
    assert status == 1 and report.count("--adopt") == 2 and "Next" not in report
    assert (workspace.folder / "main.tf").read_text() == written


def test_the_upgrade_of_an_advanced_cluster_is_known_as_its_migration(deployed):
    workspace = deployed("advanced-two-shards")
    workspace.rewrite(2)
    workspace.edit("main.tf", '"M30"', '"M40"')
    workspace.init(provider=2)
    assert "not applied yet" in plan_and_fix(workspace)[1]


def test_a_shard_that_is_added_later_gets_the_running_size(deployed):
    workspace = deployed("auto-scaled-variable-shards")
    workspace.rewrite(2)
    workspace.init(provider=2)
    workspace.apply()
    workspace.edit("main.tf", "default = 3", "default = 6")

    status, report = plan_and_fix(workspace)

    assert status == 1 and "An ordinary change" in report and "warning" not in report, report
    (change,) = workspace.plan().document["resource_changes"]
    shards = change["change"]["after"]["replication_specs"]
    specs = [shard["region_configs"][0]["electable_specs"] for shard in shards]
    assert [(each["instance_size"], each["disk_size_gb"]) for each in specs] == [("M50", 200)] * 6


@pytest.mark.parametrize(
    "notes, drafts", [("M0", "M0"), ("M10", "M10"), ("FLEX", "M10"), ("M0", "M10")]
)
def test_a_serverless_instance_is_written_as_what_it_became(deployed, notes, drafts):
    workspace = deployed("serverless")
    with workspace.atlas() as project:
        events.convert_serverless(project, notes=notes, drafts=drafts)
    workspace.rewrite(2)
    assert f'"{drafts}"' in settles(workspace)


def test_m2_and_m5_are_written_as_flex(deployed):
    workspace = deployed("shared-tier")
    with workspace.atlas() as project:
        events.convert_shared_tier(project)
    workspace.rewrite(2)
    assert settles(workspace).count('"FLEX"') == 2
