resource "mongodbatlas_advanced_cluster" "events" {
  project_id   = "6710aa55bb66cc77dd88ee99"
  name         = "events"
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

  tags {
    key   = "team"
    value = "data"
  }
}

resource "mongodbatlas_cluster" "orders" {
  project_id                  = "6710aa55bb66cc77dd88ee99"
  name                        = "orders"
  provider_name               = "AWS"
  provider_region_name        = "EU_WEST_1"
  provider_instance_size_name = "M10"
}
