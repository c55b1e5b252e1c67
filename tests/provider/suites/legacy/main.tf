variable "regions" {
  type    = map(number)
  default = { EU_WEST_1 = 7, EU_WEST_2 = 6 }
}

resource "mongodbatlas_cluster" "orders" {
  project_id                  = "6710aa55bb66cc77dd88ee99"
  name                        = "orders"
  cluster_type                = "REPLICASET"
  provider_name               = "AWS"
  provider_instance_size_name = "M10"
  cloud_backup                = true

  replication_specs {
    num_shards = 1

    dynamic "regions_config" {
      for_each = var.regions
      content {
        region_name     = regions_config.key
        priority        = regions_config.value
        electable_nodes = 3
      }
    }
  }
}

resource "mongodbatlas_network_peering" "app" {
  project_id    = mongodbatlas_cluster.orders.project_id
  container_id  = mongodbatlas_cluster.orders.container_id
  provider_name = "AWS"
}

output "hosts" {
  value = mongodbatlas_cluster.orders.mongo_uri
}

output "srv" {
  value = mongodbatlas_cluster.orders.srv_address
}

output "disk" {
  value = mongodbatlas_cluster.orders.disk_size_gb
}
