# main.tf:17: dropped-argument: Atlas made an instance with continuous backup a dedicated cluster
# main.tf:7: assumed-flex: mongodbatlas_serverless_instance.comments is taken to have become a Flex cluster
# main.tf:47: value-changes: this now lists every Flex cluster, and no instance that became a free or dedicated one

# ==> main.tf
variable "labels" {
  type    = map(string)
  default = {}
}

# The database of the comments service.
resource "mongodbatlas_advanced_cluster" "comments" {
  count = terraform.workspace == "preview" ? 0 : 1

  project_id   = "0123456789abcdef01234567"
  name         = "comments-${terraform.workspace}"
  cluster_type = "REPLICASET"

  replication_specs = [{
    region_configs = [{
      provider_name         = "FLEX"
      backing_provider_name = "GCP"
      region_name           = "WESTERN_EUROPE" # Beside the service.
      priority              = 7
    }]
  }]

  tags = length(var.labels) == 0 ? null : var.labels

  lifecycle {
    prevent_destroy = true
    ignore_changes  = [replication_specs[0].region_configs[0].region_name, tags]
  }
}

removed {
  from = mongodbatlas_serverless_instance.comments

  lifecycle {
    destroy = false
  }
}

import {
  for_each = { for index in range(terraform.workspace == "preview" ? 0 : 1) : index => index }
  to       = mongodbatlas_advanced_cluster.comments[each.value]
  id       = "0123456789abcdef01234567-comments-${terraform.workspace}"
}

data "mongodbatlas_advanced_clusters" "all" {
  project_id = "0123456789abcdef01234567"
}

data "mongodbatlas_flex_restore_jobs" "wiki" {
  project_id = "0123456789abcdef01234567"
  name       = "wiki"
}

output "address" {
  value = one(mongodbatlas_advanced_cluster.comments[*].connection_strings.standard_srv)
}

locals {
  all_flex = [
    for cluster in data.mongodbatlas_advanced_clusters.all.results : cluster
    if cluster.replication_specs[0].region_configs[0].provider_name == "FLEX"
  ]
}

output "regions" {
  value = { for each in local.all_flex : each.name => each.replication_specs[0].region_configs[0].region_name }
}

output "restores" {
  value = [for item in coalesce(data.mongodbatlas_flex_restore_jobs.wiki.results, []) : {
    delivery_type               = item.delivery_type
    expiration_date             = item.expiration_date
    job_id                      = item.restore_job_id
    restore_finished_date       = item.restore_finished_date
    restore_scheduled_date      = item.restore_scheduled_date
    snapshot_finished_date      = item.snapshot_finished_date
    snapshot_id                 = item.snapshot_id
    snapshot_url                = item.snapshot_url
    status                      = item.status
    target_deployment_item_name = item.target_deployment_item_name
    target_project_id           = item.target_project_id
  }]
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
