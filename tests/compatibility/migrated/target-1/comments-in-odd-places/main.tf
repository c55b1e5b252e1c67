terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.30"
    }
  }
}

# Above the resource.
resource "mongodbatlas_advanced_cluster" /* between labels */ "notes" { # after the brace
  project_id   = "6710aa55bb66cc77dd88ee99"
  name         = /* before a value */ "notes"
  cluster_type = "SHARDED"

  dynamic "replication_specs" {
    # Above the count.
    for_each = range(2) # beside the count
    content {           // opens the zone
      region_configs {
        provider_name = "AWS"
        region_name   = "US_EAST_1"
        priority      = 7
        electable_specs {
          /* One
     paragraph. */
          instance_size = "M30"
          node_count    = 3
        }
        # none so far

        # At the end of the region.
      } # closes the region
    }
  }
  # At the end of the resource.
} # after the resource

removed {
  from = mongodbatlas_cluster.notes

  lifecycle {
    destroy = false
  }
}

import {
  to = mongodbatlas_advanced_cluster.notes
  id = "6710aa55bb66cc77dd88ee99-notes"
}
