"""A shard that scales only its disk has a size that its author sets."""

SHARD = """{
    region_configs = [{
      provider_name   = "AWS"
      region_name     = "US_EAST_1"
      priority        = 7
      electable_specs = { instance_size = "M30", node_count = 3 }
      auto_scaling    = { compute_enabled = %s, disk_gb_enabled = true }
    }]
  }"""
CLUSTER = """resource "mongodbatlas_advanced_cluster" "a" {
  project_id   = "p"
  name         = "a"
  cluster_type = "SHARDED"
  replication_specs = [%s, %s]
  lifecycle {
    ignore_changes = [
      replication_specs[0].region_configs[0].electable_specs.instance_size,
      replication_specs[0].region_configs[0].electable_specs.disk_size_gb,
    ]
  }
}
"""
SECOND = "replication_specs[1].region_configs[0].electable_specs."


def test_a_size_that_does_not_scale_is_not_ignored(migrate):
    changed, _ = migrate(CLUSTER % (SHARD % "true", SHARD % "false"))
    assert SECOND + "disk_size_gb" in changed["main.tf"]
    assert SECOND + "instance_size" not in changed["main.tf"]


def test_a_size_that_scales_is_ignored(migrate):
    changed, _ = migrate(CLUSTER % (SHARD % "true", SHARD % "true"))
    assert SECOND + "instance_size" in changed["main.tf"]
