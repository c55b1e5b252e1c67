# main.tf:29: ignore-changes-bound: the paths cover up to 3 regions, and leave any more unprotected

# ==> main.tf
variable "regions" {
  type = list(object({ name = string, priority = number, nodes = number }))
}

locals {
  # Atlas lists regions by priority, highest first.
  search_regions = reverse(values({
    for region in distinct(var.regions) : "${coalesce(region.priority, 0)}:${region.name}" => region
  }))
}

resource "mongodbatlas_advanced_cluster" "search" {
  project_id   = "0123456789abcdef01234567"
  name         = "search"
  cluster_type = "REPLICASET"

  replication_specs = [{
    region_configs = [for region in local.search_regions : {
      provider_name = "AWS"
      region_name   = region.name
      priority      = coalesce(region.priority, 0)
      electable_specs = {
        instance_size = "M30"
        node_count    = coalesce(region.nodes, 0)
      }
      auto_scaling = {
        compute_enabled           = true
        compute_max_instance_size = "M60"
      }
    }]
  }]

  lifecycle {
    ignore_changes = [
      # Covers up to 3 regions.
      replication_specs[0].region_configs[0].electable_specs.instance_size,
      replication_specs[0].region_configs[1].electable_specs.instance_size,
      replication_specs[0].region_configs[2].electable_specs.instance_size,
    ]
  }
}

moved {
  from = mongodbatlas_cluster.search
  to   = mongodbatlas_advanced_cluster.search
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
