# ==> main.tf
terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 2.0"
    }
  }
}

resource "mongodbatlas_advanced_cluster" "archive" {
  project_id = "6710aa55bb66cc77dd88ee99"
  name       = "archive"

  cluster_type = "SHARDED"
  replication_specs = [for shard in range(2) : { # by tenant
    region_configs = [{
      provider_name = "AWS"
      region_name   = "EU_NORTH_1"
      priority      = 7
      electable_specs = {
        instance_size = "M40"
        # Five members survive two failures.
        node_count      = 5
        disk_size_gb    = 320
        disk_iops       = 4500
        ebs_volume_type = "PROVISIONED"
      }
      auto_scaling = { compute_enabled = false }
    }]
  }]

  # Always on, whatever this says.
  # Removed: provider_encrypt_ebs_volume = true

  mongo_db_major_version = "7.0"

  # for later
  # Removed: provider_auto_scaling_compute_max_instance_size = "M60"

  lifecycle {
    prevent_destroy = true
    ignore_changes = [
      replication_specs[0].region_configs[0].electable_specs.disk_size_gb,
      replication_specs[1].region_configs[0].electable_specs.disk_size_gb,
    ]
  }
}

moved {
  from = mongodbatlas_cluster.archive
  to   = mongodbatlas_advanced_cluster.archive
}
