resource "mongodbatlas_cluster" "ledger" {
  project_id                  = "6710aa55bb66cc77dd88ee99"
  name                        = "ledger"
  cluster_type                = "SHARDED"
  provider_name               = "AWS"
  provider_instance_size_name = "M30"
  cloud_backup                = true

  replication_specs {
    num_shards = 2
    zone_name  = "Europe"

    regions_config {
      region_name     = "EU_NORTH_1"
      priority        = 7
      electable_nodes = 3
    }

    regions_config {
      region_name     = "EU_WEST_3"
      priority        = 0
      read_only_nodes = 1
    }
  }
}

output "region_names" {
  value = [for region in one(mongodbatlas_cluster.ledger.replication_specs).regions_config : region.region_name]
}

output "regions" {
  value = tolist(mongodbatlas_cluster.ledger.replication_specs)[0].regions_config
}

output "readers" {
  value = sum(flatten([
    for zone in mongodbatlas_cluster.ledger.replication_specs : zone.regions_config[*].read_only_nodes
  ]))
}
