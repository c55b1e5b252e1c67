resource "mongodbatlas_cluster" "shop" {
  project_id                  = var.project_id
  name                        = "shop"
  cloud_backup                = true
  provider_name               = "AWS"
  provider_region_name        = "EU_WEST_1"
  provider_instance_size_name = "M10"
}

resource "mongodbatlas_cluster" "linked" {
  project_id                  = var.project_id
  name                        = "linked"
  cloud_backup                = true
  provider_name               = "AWS"
  provider_region_name        = "EU_WEST_2"
  provider_instance_size_name = "M10"
}

resource "terraform_data" "consumer" {
  triggers_replace = [mongodbatlas_cluster.shop.id, mongodbatlas_cluster.shop.container_id]
  input            = "${mongodbatlas_cluster.shop.srv_address}/shop"
}

output "addresses" {
  value = [
    mongodbatlas_cluster.shop.mongo_uri,
    mongodbatlas_cluster.shop.mongo_uri_with_options,
    mongodbatlas_cluster.shop.srv_address,
  ]
}

output "connection_strings" {
  value = mongodbatlas_cluster.shop.connection_strings
}

output "private_addresses" {
  value = [
    [for link in mongodbatlas_cluster.shop.connection_strings[0].private_endpoint : link.srv_connection_string],
    [for link in mongodbatlas_cluster.linked.connection_strings[0].private_endpoint : link.srv_connection_string],
  ]
}

output "private_srv" {
  value = mongodbatlas_cluster.shop.connection_strings[0].private_srv
}

output "hardware" {
  value = {
    provider = mongodbatlas_cluster.shop.provider_name
    region   = mongodbatlas_cluster.shop.provider_region_name
    size     = mongodbatlas_cluster.shop.provider_instance_size_name
    disk_gb  = mongodbatlas_cluster.shop.disk_size_gb
    iops     = mongodbatlas_cluster.shop.provider_disk_iops
    volume   = mongodbatlas_cluster.shop.provider_volume_type
    grows    = mongodbatlas_cluster.shop.auto_scaling_disk_gb_enabled
    max_size = mongodbatlas_cluster.shop.provider_auto_scaling_compute_max_instance_size
    backups  = mongodbatlas_cluster.shop.cloud_backup
    zone     = one(mongodbatlas_cluster.shop.replication_specs).zone_name
  }
}
