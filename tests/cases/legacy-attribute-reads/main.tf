resource "mongodbatlas_cluster" "single" {
  project_id                  = "6710aa55bb66cc77dd88ee99"
  name                        = "single"
  provider_name               = "AWS"
  provider_region_name        = "EU_NORTH_1"
  provider_instance_size_name = "M10"
  replication_factor          = 5
  cloud_backup                = true
}

resource "mongodbatlas_cluster" "spread" {
  project_id                  = "6710aa55bb66cc77dd88ee99"
  name                        = "spread"
  cluster_type                = "REPLICASET"
  provider_name               = "GCP"
  provider_instance_size_name = "M30"
  cloud_backup                = true

  replication_specs {
    num_shards = 1

    regions_config {
      region_name     = "EUROPE_NORTH_1"
      priority        = 6
      electable_nodes = 2
    }

    regions_config {
      region_name     = "WESTERN_EUROPE"
      priority        = 7
      electable_nodes = 3
    }
  }
}

data "mongodbatlas_cluster" "theirs" {
  project_id = "6710aa55bb66cc77dd88ee99"
  name       = "theirs"
}

output "hosts" {
  value = [mongodbatlas_cluster.single.mongo_uri, data.mongodbatlas_cluster.theirs.mongo_uri]
}

output "single_container" {
  value = mongodbatlas_cluster.single.container_id
}

output "spread_container" {
  value = mongodbatlas_cluster.spread.container_id
}

output "their_container" {
  value = data.mongodbatlas_cluster.theirs.container_id
}

output "voters" {
  value = {
    single = mongodbatlas_cluster.single.replication_factor
    spread = mongodbatlas_cluster.spread.replication_factor
    theirs = data.mongodbatlas_cluster.theirs.replication_factor
  }
}
