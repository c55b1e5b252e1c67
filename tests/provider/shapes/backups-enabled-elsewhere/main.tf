# The old resource stops refreshing cloud_backup once it is false.
resource "mongodbatlas_cluster" "drifted" {
  project_id                  = var.project_id
  name                        = "drifted"
  num_shards                  = 1
  replication_factor          = 3
  cloud_backup                = false
  provider_name               = "AWS"
  provider_region_name        = "EU_WEST_1"
  provider_instance_size_name = "M10"
}
