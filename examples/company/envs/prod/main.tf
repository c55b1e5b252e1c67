module "orders" {
  source = "../../modules/cluster"

  project_id = var.project_id
  name       = "orders"
  tags       = { team = "checkout" }
}

module "events" {
  source = "../../modules/cluster"

  project_id = var.project_id
  name       = "events"
  shards     = var.event_shards
}

# Customers' data stays in their own part of the world.
resource "mongodbatlas_cluster" "customers" {
  project_id   = var.project_id
  name         = "customers"
  cluster_type = "GEOSHARDED"
  cloud_backup = true

  provider_name               = "AWS"
  provider_instance_size_name = "M30"

  dynamic "replication_specs" {
    for_each = var.zones
    content {
      zone_name  = replication_specs.value.name
      num_shards = replication_specs.value.shards

      regions_config {
        region_name     = replication_specs.value.region
        priority        = 7
        electable_nodes = 3
      }
    }
  }
}
