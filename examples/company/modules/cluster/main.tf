resource "mongodbatlas_cluster" "this" {
  project_id   = var.project_id
  name         = var.name
  cluster_type = var.shards > 1 ? "SHARDED" : "REPLICASET"
  cloud_backup = true # required by the retention policy

  provider_name               = "AWS"
  provider_instance_size_name = var.size

  auto_scaling_disk_gb_enabled                    = true
  auto_scaling_compute_enabled                    = true
  provider_auto_scaling_compute_max_instance_size = var.max_size

  replication_specs {
    num_shards = var.shards

    regions_config {
      region_name     = var.region
      priority        = 7
      electable_nodes = 3
    }
  }

  dynamic "tags" {
    for_each = merge({ managed-by = "terraform" }, var.tags)
    content {
      key   = tags.key
      value = tags.value
    }
  }

  lifecycle {
    # Atlas owns the size once the cluster exists.
    ignore_changes = [provider_instance_size_name]
  }
}
