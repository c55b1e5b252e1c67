# ==> main.tf
terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.30"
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
    size   = data.mongodbatlas_advanced_cluster.shared.replication_specs[0].region_configs[0].electable_specs[0].instance_size
    uri    = data.mongodbatlas_advanced_cluster.shared.connection_strings[0].standard_srv
    shards = data.mongodbatlas_advanced_cluster.shared.replication_specs[0].num_shards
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
  value = local.all_clusters[*].connection_strings[0].standard_srv
}

output "other" {
  value = data.mongodbatlas_advanced_cluster.other.connection_strings[0].standard
}
