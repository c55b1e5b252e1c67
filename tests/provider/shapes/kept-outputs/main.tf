variable "shards" {
  type    = list(object({ copies = optional(number, 1), size = string }))
  default = [{ size = "M30" }, { size = "M40" }]
}

resource "mongodbatlas_cluster" "stock" {
  project_id                  = var.project_id
  name                        = "stock"
  cloud_backup                = true
  provider_name               = "AWS"
  provider_region_name        = "EU_WEST_1"
  provider_instance_size_name = "M10"

  tags {
    key   = "team"
    value = "warehouse"
  }
}

resource "mongodbatlas_advanced_cluster" "events" {
  project_id   = var.project_id
  name         = "events"
  cluster_type = "SHARDED"

  dynamic "replication_specs" {
    for_each = var.shards
    content {
      num_shards = replication_specs.value.copies
      region_configs {
        provider_name = "AWS"
        region_name   = "EU_WEST_1"
        priority      = 7
        electable_specs {
          instance_size = replication_specs.value.size
          node_count    = 3
        }
      }
    }
  }
}

output "stock_id" {
  value = mongodbatlas_cluster.stock.id
}

output "events_id" {
  value = mongodbatlas_advanced_cluster.events.id
}

output "tags" {
  value = {
    pairs   = mongodbatlas_cluster.stock.tags
    by_name = { for tag in mongodbatlas_cluster.stock.tags : tag.key => tag.value }
    none    = length(mongodbatlas_advanced_cluster.events.tags)
  }
}

output "continuous_backup" {
  value = mongodbatlas_cluster.stock.backup_enabled
}

output "regions" {
  value = one(mongodbatlas_cluster.stock.replication_specs).regions_config
}

output "links" {
  value = flatten([for each in mongodbatlas_cluster.stock.connection_strings : each.private_endpoint])
}

output "sizes" {
  value = [
    for spec in mongodbatlas_advanced_cluster.events.replication_specs :
    spec.region_configs[0].electable_specs[0].instance_size
  ]
}
