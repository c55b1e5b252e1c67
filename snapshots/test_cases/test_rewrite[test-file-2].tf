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

resource "mongodbatlas_advanced_cluster" "unit" {
  project_id   = "6710aa55bb66cc77dd88ee99"
  name         = "unit"
  cluster_type = "REPLICASET"

  replication_specs = [{
    region_configs = [{
      provider_name = "AWS"
      region_name   = "US_EAST_1"
      priority      = 7
      electable_specs = {
        instance_size = "M10"
        node_count    = 3
      }
    }]
  }]
}

moved {
  from = mongodbatlas_cluster.unit
  to   = mongodbatlas_advanced_cluster.unit
}

# ==> tests/size.tftest.hcl
mock_provider "mongodbatlas" {
  mock_resource "mongodbatlas_advanced_cluster" {
    defaults = {
      connection_strings = { standard_srv = "mongodb+srv://unit.example" }
    }
  }
}

run "size" {
  assert {
    condition     = mongodbatlas_advanced_cluster.unit.replication_specs[0].region_configs[0].electable_specs.instance_size == "M10"
    error_message = "Too large."
  }
}
