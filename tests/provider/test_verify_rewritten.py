"""`verify --fix` on what the rewrite makes of modules that are driven by variables."""

import json

import pytest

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
