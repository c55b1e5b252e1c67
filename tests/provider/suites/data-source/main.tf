data "mongodbatlas_cluster" "shared" {
  project_id = "6710aa55bb66cc77dd88ee99"
  name       = "shared"
}

output "srv" {
  value = data.mongodbatlas_cluster.shared.srv_address
}

output "hardware" {
  value = {
    size      = data.mongodbatlas_cluster.shared.provider_instance_size_name
    shards    = data.mongodbatlas_cluster.shared.num_shards
    voters    = data.mongodbatlas_cluster.shared.replication_factor
    container = data.mongodbatlas_cluster.shared.container_id
  }
}

output "tags" {
  value = { for tag in data.mongodbatlas_cluster.shared.tags : tag.key => tag.value }
}
