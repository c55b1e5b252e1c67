# main.tf:10: assumed-topology: 3 nodes and 1 shard assumed, so the plan would undo any growth in Atlas

# ==> main.tf
terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 2.0"
    }
  }
}

resource "mongodbatlas_advanced_cluster" "stage" {
  project_id   = "6710aa55bb66cc77dd88ee99"
  name         = "stage"
  cluster_type = "REPLICASET"

  replication_specs = [{
    region_configs = [{
      provider_name = "AWS"
      region_name   = "US_EAST_1"
      priority      = 7
      electable_specs = {
        instance_size = "M30"
        node_count    = 3
      }
    }]
  }]
}

moved {
  from = mongodbatlas_cluster.stage
  to   = mongodbatlas_advanced_cluster.stage
}

# ==> small_override.tf
resource "mongodbatlas_advanced_cluster" "stage" {
  backup_enabled = true

  replication_specs = [{
    region_configs = [{
      provider_name = "AWS"
      region_name   = "US_EAST_1"
      priority      = 7
      electable_specs = {
        instance_size = "M10" # cheaper overnight
        node_count    = 3
      }
    }]
  }]
}
