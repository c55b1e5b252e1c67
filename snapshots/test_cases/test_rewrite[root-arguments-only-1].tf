# ==> main.tf
terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.30"
    }
  }
}

resource "mongodbatlas_advanced_cluster" "archive" {
  project_id = "6710aa55bb66cc77dd88ee99"
  name       = "archive"

  cluster_type = "SHARDED"
  dynamic "replication_specs" {
    for_each = range(2) # by tenant
    content {
      zone_name = "Zone 1"
      region_configs {
        provider_name = "AWS"
        region_name   = "EU_NORTH_1"
        priority      = 7
        electable_specs {
          instance_size = "M40"
          # Five members survive two failures.
          node_count      = 5
          disk_iops       = 4500
          ebs_volume_type = "PROVISIONED"
        }
        auto_scaling {
          compute_enabled = false
        }
      }
    }
  }

  disk_size_gb = 320

  # Always on, whatever this says.
  # Removed: provider_encrypt_ebs_volume = true

  mongo_db_major_version = 7

  # for later
  # Removed: provider_auto_scaling_compute_max_instance_size = "M60"

  lifecycle {
    prevent_destroy = true
    ignore_changes  = [disk_size_gb]
  }
}

removed {
  from = mongodbatlas_cluster.archive

  lifecycle {
    destroy = false
  }
}

import {
  to = mongodbatlas_advanced_cluster.archive
  id = "6710aa55bb66cc77dd88ee99-archive"
}
