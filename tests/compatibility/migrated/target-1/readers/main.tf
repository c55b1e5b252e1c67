terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.30"
    }
  }
}

resource "mongodbatlas_advanced_cluster" "fleet" {
  for_each = toset(["blue", "green"])

  project_id     = "6710aa55bb66cc77dd88ee99"
  name           = each.key
  cluster_type   = "REPLICASET"
  backup_enabled = true

  replication_specs {
    zone_name = "Zone 1"
    region_configs {
      provider_name = "AWS"
      region_name   = "AP_SOUTH_1"
      priority      = 7
      electable_specs {
        instance_size = "M10"
        node_count    = 3
      }
    }
  }

  lifecycle {
    postcondition {
      condition     = self.replication_specs[0].region_configs[0].electable_specs[0].instance_size != "M0"
      error_message = "Got ${self.replication_specs[0].region_configs[0].provider_name}."
    }
  }
}

removed {
  from = mongodbatlas_cluster.fleet

  lifecycle {
    destroy = false
  }
}

import {
  for_each = toset(["blue", "green"])
  to       = mongodbatlas_advanced_cluster.fleet[each.key]
  id       = "6710aa55bb66cc77dd88ee99-${each.key}"
}
