# ==> main.tf
resource "mongodbatlas_advanced_cluster" "ledger" {
  project_id     = "6710aa55bb66cc77dd88ee99"
  name           = "ledger"
  cluster_type   = "SHARDED"
  backup_enabled = true

  replication_specs = [for shard in range(2) : {
    zone_name = "Europe"

    region_configs = [
      {
        provider_name = "AWS"
        region_name   = "EU_NORTH_1"
        priority      = 7
        electable_specs = {
          instance_size = "M30"
          node_count    = 3
        }
      },

      {
        provider_name = "AWS"
        region_name   = "EU_WEST_3"
        priority      = 0
        read_only_specs = {
          instance_size = "M30"
          node_count    = 1
        }
      },
    ]
  }]
}

moved {
  from = mongodbatlas_cluster.ledger
  to   = mongodbatlas_advanced_cluster.ledger
}

locals {
  # Kept as it was before the provider upgrade, so that what reads it does not change.
  ledger_regions_config = toset([
    for region in mongodbatlas_advanced_cluster.ledger.replication_specs[0].region_configs : {
      analytics_nodes = try(region.analytics_specs.node_count, 0)
      electable_nodes = try(region.electable_specs.node_count, 0)
      priority        = region.priority
      read_only_nodes = try(region.read_only_specs.node_count, 0)
      region_name     = region.region_name
    }
  ])
}

output "region_names" {
  value = [for region in local.ledger_regions_config : region.region_name]
}

output "regions" {
  value = local.ledger_regions_config
}

output "readers" {
  value = sum(flatten([
    for zone in [mongodbatlas_advanced_cluster.ledger.replication_specs[0]] : [for region in zone.region_configs : try(region.read_only_specs.node_count, 0)]
  ]))
}

# ==> versions.tf
terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 2.0"
    }
  }
}
