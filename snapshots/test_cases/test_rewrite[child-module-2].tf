# store/main.tf:12: assumed-topology: 3 nodes and 1 shard assumed, so the plan would undo any growth in Atlas

# ==> app/main.tf
variable "cluster" {}

output "uri" {
  value = "${var.cluster.connection_strings.standard_srv}/${var.cluster.name}"
}

# ==> main.tf
terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 2.0"
    }
  }
}

module "store" {
  source   = "./store"
  for_each = toset(["eu"])
  name     = each.key
}

module "app" {
  source  = "./app"
  cluster = module.store["eu"].cluster
}

output "uri" {
  value = module.app.uri
}

output "first" {
  value = module.store["eu"].strings[0].standard
}

# ==> store/main.tf
terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 2.0"
    }
  }
}

variable "name" {}

resource "mongodbatlas_advanced_cluster" "this" {
  count        = 1
  project_id   = "6710aa55bb66cc77dd88ee99"
  name         = var.name
  cluster_type = "REPLICASET"

  replication_specs = [{
    region_configs = [{
      provider_name = "AZURE"
      region_name   = "EUROPE_NORTH"
      priority      = 7
      electable_specs = {
        instance_size = "M10"
        node_count    = 3
      }
    }]
  }]
}

moved {
  from = mongodbatlas_cluster.this
  to   = mongodbatlas_advanced_cluster.this
}

output "cluster" {
  value = one(mongodbatlas_advanced_cluster.this)
}

output "strings" {
  # Kept as it was before the provider upgrade, so that what reads it does not change.
  value = [merge(mongodbatlas_advanced_cluster.this[0].connection_strings, {
    private_endpoint = coalesce(mongodbatlas_advanced_cluster.this[0].connection_strings.private_endpoint, [])
  })]
}
