# main.tf:20: assumed-topology: 3 nodes and 1 shard assumed, so the plan would undo any growth in Atlas

# ==> main.tf
terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 2.0"
    }
  }
}

variable "tags" {
  type    = map(string)
  default = {}
}

variable "labels" {
  type    = list(object({ key = string, value = string }))
  default = [{ key = "tier", value = "1" }, { key = "tier", value = "1" }]
}

resource "mongodbatlas_advanced_cluster" "billing" {
  project_id   = "6710aa55bb66cc77dd88ee99"
  name         = "billing"
  cluster_type = "REPLICASET"

  replication_specs = [{
    region_configs = [{
      provider_name = "AWS"
      region_name   = "SA_EAST_1"
      priority      = 7
      electable_specs = {
        instance_size = "M10"
        node_count    = 3
      }
    }]
  }]

  tags = merge(
    {
      "cost centre" = "4410" # finance
    },
    var.tags,
  )
  labels = length(var.labels) == 0 ? null : { for label in distinct(var.labels) : label.key => label.value }
}

moved {
  from = mongodbatlas_cluster.billing
  to   = mongodbatlas_advanced_cluster.billing
}

output "tag_keys" {
  value = sort(keys(coalesce(mongodbatlas_advanced_cluster.billing.tags, {})))
}

output "labels" {
  # Kept as it was before the provider upgrade, so that what reads it does not change.
  value = toset([
    for key, value in coalesce(mongodbatlas_advanced_cluster.billing.labels, {}) : { key = key, value = value }
  ])
}
