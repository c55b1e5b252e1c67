resource "mongodbatlas_cluster" "staging" {
  project_id                  = var.project_id
  name                        = "staging"
  cloud_backup                = true
  provider_name               = "AWS"
  provider_region_name        = "EU_WEST_1"
  provider_instance_size_name = "M10"
}
