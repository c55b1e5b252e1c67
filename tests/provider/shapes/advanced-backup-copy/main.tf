resource "mongodbatlas_advanced_cluster" "ledger" {
  project_id     = var.project_id
  name           = "ledger"
  cluster_type   = "SHARDED"
  backup_enabled = true

  replication_specs {
    num_shards = 2

    region_configs {
      provider_name = "AWS"
      region_name   = "EU_WEST_1"
      priority      = 7

      electable_specs {
        instance_size = "M30"
        node_count    = 3
      }
    }
  }
}

resource "mongodbatlas_cloud_backup_schedule" "ledger" {
  project_id   = var.project_id
  cluster_name = mongodbatlas_advanced_cluster.ledger.name

  policy_item_daily {
    frequency_interval = 1
    retention_unit     = "days"
    retention_value    = 7
  }

  copy_settings {
    cloud_provider      = "AWS"
    region_name         = "EU_CENTRAL_1"
    frequencies         = ["DAILY"]
    should_copy_oplogs  = false
    replication_spec_id = mongodbatlas_advanced_cluster.ledger.replication_specs[0].id
  }
}
