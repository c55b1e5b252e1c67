resource "mongodbatlas_advanced_cluster" "events" {
  project_id                     = var.project_id
  name                           = "events"
  cluster_type                   = "SHARDED"
  mongo_db_major_version         = "7.0"
  backup_enabled                 = true
  pit_enabled                    = false
  paused                         = false
  encryption_at_rest_provider    = "NONE"
  termination_protection_enabled = false
  version_release_system         = "LTS"

  replication_specs {
    zone_name  = "Zone 1"
    num_shards = 2

    region_configs {
      provider_name = "GCP"
      region_name   = "WESTERN_EUROPE"
      priority      = 7

      electable_specs {
        instance_size = "M30"
        node_count    = 3
      }

      auto_scaling {
        disk_gb_enabled            = true
        compute_enabled            = false
        compute_scale_down_enabled = false
      }
    }
  }

  advanced_configuration {
    oplog_size_mb                = 4096
    javascript_enabled           = true
    no_table_scan                = false
    minimum_enabled_tls_protocol = "TLS1_2"
  }
}

output "address" {
  value = mongodbatlas_advanced_cluster.events.connection_strings[0].standard_srv
}
