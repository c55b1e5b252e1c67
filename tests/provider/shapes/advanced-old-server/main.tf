resource "mongodbatlas_advanced_cluster" "archive" {
  project_id             = var.project_id
  name                   = "archive"
  cluster_type           = "REPLICASET"
  mongo_db_major_version = "6"

  replication_specs {
    region_configs {
      provider_name = "AWS"
      region_name   = "EU_WEST_1"
      priority      = 7

      electable_specs {
        instance_size = "M10"
        node_count    = 3
      }
    }
  }

  advanced_configuration {
    change_stream_options_pre_and_post_images_expire_after_seconds = -1
  }
}
