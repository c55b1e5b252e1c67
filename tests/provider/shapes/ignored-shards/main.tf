resource "mongodbatlas_cluster" "growing" {
  project_id                  = var.project_id
  name                        = "growing"
  provider_name               = "AWS"
  provider_region_name        = "EU_WEST_1"
  provider_instance_size_name = "M30"
  num_shards                  = 1

  lifecycle {
    ignore_changes = [num_shards]
  }
}
