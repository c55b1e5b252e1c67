terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.30"
    }
  }
}

# Above the resource.
resource "mongodbatlas_cluster" /* between labels */ "notes" { # after the brace
  project_id   = "6710aa55bb66cc77dd88ee99"
  name         = /* before a value */ "notes"
  cluster_type = "SHARDED"

  provider_name = "AWS"
  /* One
     paragraph. */
  provider_instance_size_name = "M30"

  replication_specs { // opens the zone
    # Above the count.
    num_shards = 2 # beside the count

    regions_config {
      region_name     = "US_EAST_1"
      priority        = 7
      electable_nodes = 3
      read_only_nodes = 0 # none so far
      # At the end of the region.
    } # closes the region
  }
  # At the end of the resource.
} # after the resource
