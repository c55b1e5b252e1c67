# main.tf:25: auto-scaled-size: if Atlas has scaled instance_size, the plan sets it back on the added shards
# main.tf:17: zone-order: if Atlas has these zones in another order, the plan swaps their shards
# main.tf:19: first-plan: the state still groups these shards, so the plan shows them being added

# ==> main.tf
terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.30"
    }
  }
}

resource "mongodbatlas_advanced_cluster" "world" {
  project_id     = "6710aa55bb66cc77dd88ee99"
  name           = "world"
  cluster_type   = "GEOSHARDED"
  backup_enabled = true
  disk_size_gb   = 80 # the same everywhere

  dynamic "replication_specs" {
    for_each = range(3) # the busy one
    content {
      zone_name = "East"
      region_configs {
        provider_name = "AWS"
        region_name   = "AP_NORTHEAST_1"
        priority      = 7
        electable_specs {
          instance_size = "M30"
          node_count    = 3
        }
      }
    }
  }

  replication_specs {
    zone_name = "West"
    region_configs {
      provider_name = "AWS"
      region_name   = "EU_WEST_2"
      priority      = 7
      electable_specs {
        instance_size = "M30"
        node_count    = 3
      }
    }
  }

  lifecycle {
    ignore_changes = [
      replication_specs[3].region_configs[0].electable_specs[0].instance_size, # resized by hand
    ]
  }
}

resource "mongodbatlas_cloud_backup_schedule" "world" {
  project_id   = mongodbatlas_advanced_cluster.world.project_id
  cluster_name = mongodbatlas_advanced_cluster.world.name

  copy_settings {
    cloud_provider      = "AWS"
    region_name         = "EU_WEST_1"
    frequencies         = ["DAILY"]
    replication_spec_id = mongodbatlas_advanced_cluster.world.replication_specs[3].id
  }
}

output "west" {
  value = mongodbatlas_advanced_cluster.world.replication_specs[3].region_configs[0].region_name
}

output "sizes" {
  value = [2, mongodbatlas_advanced_cluster.world.disk_size_gb]
}
