variable "clusters" {
  type = list(object({
    name        = string
    type        = string
    version     = string
    disk_gb     = number
    oplog_mb    = optional(number)
    oplog_hours = optional(number, 0)
    keep_backup = optional(bool)
    max_size    = optional(string)
    scale_up    = optional(bool)
    tags        = optional(list(object({ key = string, value = string })), [])
    layouts = list(object({
      shards = number
      regions = list(object({
        name      = string
        priority  = number
        electable = number
        read_only = number
        analytics = optional(number)
      }))
    }))
  }))
  default = [
    {
      name    = "small"
      type    = "REPLICASET"
      version = "6.0"
      disk_gb = 10
      tags    = [{ key = null, value = null }]
      layouts = [{
        shards  = 1
        regions = [{ name = "CENTRAL_US", priority = 7, electable = 3, read_only = 0 }]
      }]
    },
    {
      name     = "large"
      type     = "SHARDED"
      version  = "7"
      disk_gb  = 50
      oplog_mb = 2048
      scale_up = true
      max_size = "M60"
      tags     = [{ key = "team", value = "data" }]
      layouts = [{
        shards = 2
        regions = [
          { name = "CENTRAL_US", priority = 6, electable = 2, read_only = 0 },
          { name = "EASTERN_US", priority = 7, electable = 3, read_only = 0, analytics = 1 },
          { name = "EUROPE_WEST_2", priority = 0, electable = 0, read_only = 1 },
          { name = "WESTERN_US", priority = null, electable = null, read_only = 1 },
        ]
      }]
    },
  ]
}

resource "mongodbatlas_cluster" "each" {
  for_each = var.clusters == null ? {} : { for cluster in var.clusters : cluster.name => cluster }

  project_id                  = var.project_id
  name                        = each.value.name
  cluster_type                = each.value.type
  mongo_db_major_version      = each.value.version
  retain_backups_enabled      = each.value.keep_backup
  cloud_backup                = true
  provider_name               = "GCP"
  provider_instance_size_name = "M30"
  disk_size_gb                = each.value.disk_gb

  auto_scaling_disk_gb_enabled                    = true
  auto_scaling_compute_enabled                    = each.value.scale_up
  provider_auto_scaling_compute_max_instance_size = each.value.max_size

  advanced_configuration {
    oplog_size_mb             = each.value.oplog_mb
    oplog_min_retention_hours = each.value.oplog_hours
  }

  dynamic "replication_specs" {
    for_each = { for layout in each.value.layouts : layout.shards => layout if layout.shards != null }

    content {
      num_shards = replication_specs.value.shards

      dynamic "regions_config" {
        for_each = { for region in replication_specs.value.regions : region.name => region }

        content {
          region_name     = regions_config.value.name
          priority        = regions_config.value.priority
          electable_nodes = regions_config.value.electable
          read_only_nodes = regions_config.value.read_only
          analytics_nodes = regions_config.value.analytics
        }
      }
    }
  }

  dynamic "tags" {
    for_each = { for tag in each.value.tags : tag.key => tag if tag.key != null }

    content {
      key   = tags.value.key
      value = tags.value.value
    }
  }

  lifecycle {
    ignore_changes = [disk_size_gb]
  }
}
