resource "mongodbatlas_advanced_cluster" "events" {
  project_id   = "6710aa55bb66cc77dd88ee99"
  name         = "events"
  cluster_type = "SHARDED"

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

  tags {
    key   = "team"
    value = "data"
  }
}

resource "mongodbatlas_cloud_backup_schedule" "events" {
  project_id   = mongodbatlas_advanced_cluster.events.project_id
  cluster_name = mongodbatlas_advanced_cluster.events.name

  copy_settings {
    cloud_provider      = "AWS"
    region_name         = "EU_WEST_2"
    replication_spec_id = mongodbatlas_advanced_cluster.events.replication_specs[0].id
  }
}

output "strings" {
  value = mongodbatlas_advanced_cluster.events.connection_strings
}
