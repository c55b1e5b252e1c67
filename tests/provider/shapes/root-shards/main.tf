variable "shards" {
  type    = number
  default = 2
}

resource "mongodbatlas_cluster" "counted" {
  project_id                  = var.project_id
  name                        = "counted"
  cluster_type                = "SHARDED"
  num_shards                  = var.shards
  replication_factor          = 5
  provider_name               = "GCP"
  provider_region_name        = "CENTRAL_US"
  provider_instance_size_name = "M30"
}

resource "mongodbatlas_cluster" "untyped" {
  project_id                  = var.project_id
  name                        = "untyped"
  num_shards                  = 2
  provider_name               = "AZURE"
  provider_region_name        = "EUROPE_NORTH"
  provider_instance_size_name = "M30"
}

output "layout" {
  value = [mongodbatlas_cluster.counted.num_shards, mongodbatlas_cluster.counted.replication_factor]
}
