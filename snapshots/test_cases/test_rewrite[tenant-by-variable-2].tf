# main.tf:25: assumed-topology: 3 nodes and 1 shard assumed, so the plan would undo any growth in Atlas

# ==> main.tf
terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 2.0"
    }
  }
}

variable "cloud" {
  type    = string
  default = "TENANT"
}

variable "size" {
  type    = string
  default = "M0"
}

variable "disk" {
  type    = number
  default = 0
}

resource "mongodbatlas_advanced_cluster" "preview" {
  project_id   = "6710aa55bb66cc77dd88ee99"
  name         = "preview"
  cluster_type = "REPLICASET"

  replication_specs = [{
    region_configs = [{
      provider_name         = var.cloud
      backing_provider_name = var.cloud == "TENANT" ? "AZURE" : null
      region_name           = "EUROPE_WEST"
      priority              = 7
      electable_specs = {
        instance_size = var.size
        node_count    = var.cloud != "TENANT" ? 3 : null
        disk_size_gb  = var.cloud != "TENANT" && var.disk != 0 ? var.disk : null
      }
      auto_scaling = var.cloud != "TENANT" ? { disk_gb_enabled = false } : null
    }]
  }]
}

moved {
  from = mongodbatlas_cluster.preview
  to   = mongodbatlas_advanced_cluster.preview
}

output "size" {
  value = mongodbatlas_advanced_cluster.preview.replication_specs[0].region_configs[0].electable_specs.instance_size
}
