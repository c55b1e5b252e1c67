# main.tf:1: assumed-topology: 1 shard assumed, so the plan would undo any growth in Atlas

# ==> main.tf
resource "mongodbatlas_advanced_cluster" "single" {
  project_id     = "6710aa55bb66cc77dd88ee99"
  name           = "single"
  cluster_type   = "REPLICASET"
  backup_enabled = true

  replication_specs {
    zone_name = "Zone 1"
    region_configs {
      provider_name = "AWS"
      region_name   = "EU_NORTH_1"
      priority      = 7
      electable_specs {
        instance_size = "M10"
        node_count    = 5
      }
    }
  }
}

removed {
  from = mongodbatlas_cluster.single

  lifecycle {
    destroy = false
  }
}

import {
  to = mongodbatlas_advanced_cluster.single
  id = "6710aa55bb66cc77dd88ee99-single"
}

resource "mongodbatlas_advanced_cluster" "spread" {
  project_id     = "6710aa55bb66cc77dd88ee99"
  name           = "spread"
  cluster_type   = "REPLICASET"
  backup_enabled = true

  replication_specs {
    region_configs {
      provider_name = "GCP"
      region_name   = "WESTERN_EUROPE"
      priority      = 7
      electable_specs {
        instance_size = "M30"
        node_count    = 3
      }
    }

    region_configs {
      provider_name = "GCP"
      region_name   = "EUROPE_NORTH_1"
      priority      = 6
      electable_specs {
        instance_size = "M30"
        node_count    = 2
      }
    }
  }
}

removed {
  from = mongodbatlas_cluster.spread

  lifecycle {
    destroy = false
  }
}

import {
  to = mongodbatlas_advanced_cluster.spread
  id = "6710aa55bb66cc77dd88ee99-spread"
}

data "mongodbatlas_advanced_cluster" "theirs" {
  project_id = "6710aa55bb66cc77dd88ee99"
  name       = "theirs"
}

output "hosts" {
  value = [split("/?", mongodbatlas_advanced_cluster.single.connection_strings[0].standard)[0], split("/?", data.mongodbatlas_advanced_cluster.theirs.connection_strings[0].standard)[0]]
}

output "single_container" {
  value = one(values(mongodbatlas_advanced_cluster.single.replication_specs[0].container_id))
}

output "spread_container" {
  value = mongodbatlas_advanced_cluster.spread.replication_specs[0].container_id["GCP:WESTERN_EUROPE"]
}

locals {
  theirs_primary_region = try(data.mongodbatlas_advanced_cluster.theirs.replication_specs[0].region_configs[0], null)
}

output "their_container" {
  value = try(
    data.mongodbatlas_advanced_cluster.theirs.replication_specs[0].container_id[
      "${local.theirs_primary_region.provider_name}:${local.theirs_primary_region.region_name}"
    ],
    null
  )
}

output "voters" {
  value = {
    single = mongodbatlas_advanced_cluster.single.replication_specs[0].region_configs[0].electable_specs[0].node_count
    spread = sum([
      for region in mongodbatlas_advanced_cluster.spread.replication_specs[0].region_configs :
      try(region.electable_specs[0].node_count, 0)
    ])
    theirs = sum([
      for region in data.mongodbatlas_advanced_cluster.theirs.replication_specs[0].region_configs :
      region.provider_name == "TENANT" ? 3 : try(region.electable_specs[0].node_count, 0)
    ])
  }
}
