resource "mongodbatlas_cluster" "source" {
  project_id                  = var.project_id
  name                        = "source"
  cloud_backup                = true
  provider_name               = "AWS"
  provider_region_name        = "EU_WEST_1"
  provider_instance_size_name = "M10"
}

data "mongodbatlas_cluster" "source" {
  project_id = var.project_id
  name       = mongodbatlas_cluster.source.name
}

data "mongodbatlas_clusters" "all" {
  project_id = mongodbatlas_cluster.source.project_id
}

output "one" {
  value = {
    id        = data.mongodbatlas_cluster.source.id
    address   = data.mongodbatlas_cluster.source.srv_address
    standard  = data.mongodbatlas_cluster.source.connection_strings[0].standard
    size      = data.mongodbatlas_cluster.source.provider_instance_size_name
    disk_gb   = data.mongodbatlas_cluster.source.disk_size_gb
    container = data.mongodbatlas_cluster.source.container_id
    backups   = data.mongodbatlas_cluster.source.provider_backup_enabled
    shards    = data.mongodbatlas_cluster.source.replication_specs[0].num_shards
  }
}

output "all" {
  value = { for cluster in data.mongodbatlas_clusters.all.results : cluster.name => cluster.mongo_uri }
}
