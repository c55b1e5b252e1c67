resource "mongodbatlas_cluster" "carts" {
  project_id                  = var.project_id
  name                        = "carts"
  cluster_type                = "SHARDED"
  cloud_backup                = true
  provider_name               = "AWS"
  provider_instance_size_name = "M30"
  disk_size_gb                = 100
  provider_disk_iops          = 2000
  provider_volume_type        = "PROVISIONED"

  replication_specs {
    num_shards = 3

    regions_config {
      region_name     = "EU_WEST_1"
      priority        = 7
      electable_nodes = 3
      analytics_nodes = 1
    }
  }
}
