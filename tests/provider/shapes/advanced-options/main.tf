resource "mongodbatlas_advanced_cluster" "billing" {
  project_id                   = var.project_id
  name                         = "billing"
  cluster_type                 = "REPLICASET"
  mongo_db_major_version       = 8
  backup_enabled               = true
  retain_backups_enabled       = true
  redact_client_log_data       = true
  replica_set_scaling_strategy = "SEQUENTIAL"
  delete_on_create_timeout     = false

  replication_specs {
    region_configs {
      provider_name = "AWS"
      region_name   = "EU_WEST_1"
      priority      = 7

      electable_specs {
        instance_size   = "M30"
        node_count      = 3
        disk_size_gb    = 100
        disk_iops       = 2000
        ebs_volume_type = "PROVISIONED"
      }
    }
  }

  advanced_configuration {
    default_max_time_ms       = 5000
    default_read_concern      = "available"
    default_write_concern     = "majority"
    oplog_min_retention_hours = 1.5
  }

  bi_connector_config {
    enabled = true
  }

  pinned_fcv {
    expiration_date = "2040-01-01T00:00:00Z"
  }

  labels {
    key   = "owner"
    value = "finance"
  }

  tags {
    key   = "cost centre"
    value = "42"
  }

  timeouts {
    create = "90m"
  }
}

output "tags" {
  value = { for tag in mongodbatlas_advanced_cluster.billing.tags : tag.key => tag.value }
}

output "labels" {
  value = mongodbatlas_advanced_cluster.billing.labels
}

output "pinned_until" {
  value = one(mongodbatlas_advanced_cluster.billing.pinned_fcv).expiration_date
}

output "write_concern" {
  value = try(mongodbatlas_advanced_cluster.billing.advanced_configuration[0].default_write_concern, "none")
}
