resource "mongodbatlas_cluster" "spread" {
  project_id                  = var.project_id
  name                        = "spread"
  cluster_type                = "REPLICASET"
  num_shards                  = 1
  cloud_backup                = true
  provider_name               = "AWS"
  provider_instance_size_name = "M20"

  replication_specs {
    num_shards = 1

    regions_config {
      region_name     = "EU_WEST_3"
      priority        = 5
      electable_nodes = 2
      read_only_nodes = 2
    }

    regions_config {
      region_name     = "EU_WEST_1"
      priority        = 7
      electable_nodes = 3
      read_only_nodes = 0
    }

    regions_config {
      region_name     = "EU_WEST_2"
      priority        = 6
      electable_nodes = 2
      read_only_nodes = 0
    }
  }

  bi_connector_config {
    enabled         = false
    read_preference = "secondary"
  }

  advanced_configuration {
    default_read_concern         = "available"
    minimum_enabled_tls_protocol = "TLS1_2"
  }
}
