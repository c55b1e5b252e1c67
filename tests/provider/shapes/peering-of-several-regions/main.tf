resource "mongodbatlas_cluster" "spread" {
  project_id                  = var.project_id
  name                        = "spread"
  cluster_type                = "REPLICASET"
  provider_name               = "AWS"
  provider_instance_size_name = "M10"

  replication_specs {
    num_shards = 1

    regions_config {
      region_name     = "US_EAST_2"
      priority        = 7
      electable_nodes = 3
    }

    regions_config {
      region_name     = "CA_CENTRAL_1"
      priority        = 6
      electable_nodes = 2
    }
  }
}

resource "mongodbatlas_network_peering" "apps" {
  project_id             = var.project_id
  container_id           = mongodbatlas_cluster.spread.container_id
  provider_name          = "AWS"
  accepter_region_name   = "ca-central-1"
  aws_account_id         = "111122223333"
  vpc_id                 = "vpc-0d4e5f"
  route_table_cidr_block = "10.30.0.0/16"
}
