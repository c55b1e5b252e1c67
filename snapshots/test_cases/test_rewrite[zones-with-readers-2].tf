# main.tf:17: zone-order: if Atlas has these zones in another order, the plan swaps their shards
# main.tf:52: export-not-configured: if Atlas exports these snapshots, say so here, or provider 2.x stops that

# ==> main.tf
terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 2.0"
    }
  }
}

resource "mongodbatlas_advanced_cluster" "world" {
  project_id     = "6710aa55bb66cc77dd88ee99"
  name           = "world"
  cluster_type   = "GEOSHARDED"
  backup_enabled = true

  replication_specs = concat(
    [for shard in range(3) : { # the busy one
      zone_name = "East"
      region_configs = [{
        provider_name = "AWS"
        region_name   = "AP_NORTHEAST_1"
        priority      = 7
        electable_specs = {
          instance_size = "M30"
          node_count    = 3
          disk_size_gb  = 80 # the same everywhere
        }
      }]
    }],
    [{
      zone_name = "West"
      region_configs = [{
        provider_name = "AWS"
        region_name   = "EU_WEST_2"
        priority      = 7
        electable_specs = {
          instance_size = "M30"
          node_count    = 3
          disk_size_gb  = 80
        }
      }]
    }],
  )

  lifecycle {
    ignore_changes = [
      replication_specs[3].region_configs[0].electable_specs.instance_size, # resized by hand
    ]
  }
}

resource "mongodbatlas_cloud_backup_schedule" "world" {
  project_id   = mongodbatlas_advanced_cluster.world.project_id
  cluster_name = mongodbatlas_advanced_cluster.world.name

  copy_settings {
    cloud_provider = "AWS"
    region_name    = "EU_WEST_1"
    frequencies    = ["DAILY"]
    zone_id        = mongodbatlas_advanced_cluster.world.replication_specs[3].zone_id
  }
}

output "west" {
  value = mongodbatlas_advanced_cluster.world.replication_specs[3].region_configs[0].region_name
}

output "sizes" {
  value = [2, mongodbatlas_advanced_cluster.world.replication_specs[0].region_configs[0].electable_specs.disk_size_gb]
}
