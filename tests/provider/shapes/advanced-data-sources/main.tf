resource "mongodbatlas_advanced_cluster" "stock" {
  project_id   = var.project_id
  name         = "stock"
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
}

data "mongodbatlas_advanced_cluster" "stock" {
  project_id = var.project_id
  name       = mongodbatlas_advanced_cluster.stock.name
}

data "mongodbatlas_advanced_clusters" "all" {
  project_id = mongodbatlas_advanced_cluster.stock.project_id
}

output "one" {
  value = {
    id        = data.mongodbatlas_advanced_cluster.stock.id
    address   = data.mongodbatlas_advanced_cluster.stock.connection_strings[0].standard
    endpoints = length(data.mongodbatlas_advanced_cluster.stock.connection_strings[0].private_endpoint)
    disk_gb   = data.mongodbatlas_advanced_cluster.stock.disk_size_gb
    zones     = length(data.mongodbatlas_advanced_cluster.stock.replication_specs)
    shards    = data.mongodbatlas_advanced_cluster.stock.replication_specs[0].num_shards
    size      = data.mongodbatlas_advanced_cluster.stock.replication_specs[0].region_configs[0].electable_specs[0].instance_size
    tags      = [for tag in data.mongodbatlas_advanced_cluster.stock.tags : tag.key]
  }
}

output "all" {
  value = {
    for cluster in data.mongodbatlas_advanced_clusters.all.results :
    cluster.name => cluster.connection_strings[0].standard_srv
  }
}
