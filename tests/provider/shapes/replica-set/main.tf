resource "mongodbatlas_cluster" "orders" {
  project_id                  = var.project_id
  name                        = "orders"
  cluster_type                = "REPLICASET"
  mongo_db_major_version      = "7"
  cloud_backup                = true
  provider_name               = "AWS"
  provider_instance_size_name = "M10"

  replication_specs {
    num_shards = 1

    regions_config {
      region_name     = "EU_WEST_1"
      priority        = 7
      electable_nodes = 3
      read_only_nodes = 0
    }
  }
}

output "address" {
  value = mongodbatlas_cluster.orders.connection_strings[0].standard_srv
}
