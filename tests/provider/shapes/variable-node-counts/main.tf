variable "extra_nodes" {
  type = list(object({ read_only = optional(number), analytics = optional(number) }))
  default = [
    {},
    { read_only = 0, analytics = 0 },
    { read_only = 2, analytics = 1 },
  ]
}

resource "mongodbatlas_cluster" "sized" {
  count = length(var.extra_nodes)

  project_id                  = var.project_id
  name                        = "sized-${count.index}"
  cluster_type                = "REPLICASET"
  provider_name               = "AWS"
  provider_instance_size_name = "M10"

  replication_specs {
    num_shards = 1

    regions_config {
      region_name     = "EU_WEST_1"
      priority        = 7
      electable_nodes = 3
      read_only_nodes = var.extra_nodes[count.index].read_only
      analytics_nodes = var.extra_nodes[count.index].analytics
    }
  }
}

output "addresses" {
  value = mongodbatlas_cluster.sized[*].connection_strings[0].standard_srv
}
