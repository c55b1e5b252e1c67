# ==> main.tf
terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 2.0"
    }
  }
}

data "mongodbatlas_advanced_cluster" "shared" {
  project_id = "6710aa55bb66cc77dd88ee99"
  name       = "shared"
}

data "mongodbatlas_advanced_clusters" "all" {
  project_id = "6710aa55bb66cc77dd88ee99"
}

data "mongodbatlas_advanced_cluster" "other" {
  project_id = "6710aa55bb66cc77dd88ee99"
  name       = "other"
}

output "shared" {
  value = {
    size = data.mongodbatlas_advanced_cluster.shared.replication_specs[0].region_configs[0].electable_specs.instance_size
    uri  = data.mongodbatlas_advanced_cluster.shared.connection_strings.standard_srv
    shards = length([
      for shard in data.mongodbatlas_advanced_cluster.shared.replication_specs : shard
      if shard.zone_name == data.mongodbatlas_advanced_cluster.shared.replication_specs[0].zone_name
    ])
  }
}

locals {
  # The old data source did not list Flex clusters.
  all_clusters = [
    for cluster in data.mongodbatlas_advanced_clusters.all.results : cluster
    if try(cluster.replication_specs[0].region_configs[0].provider_name, null) != "FLEX"
  ]
}

output "hosts" {
  value = local.all_clusters[*].connection_strings.standard_srv
}

output "other" {
  value = data.mongodbatlas_advanced_cluster.other.connection_strings.standard
}
