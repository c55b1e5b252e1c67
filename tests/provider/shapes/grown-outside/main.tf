resource "mongodbatlas_cluster" "grown" {
  project_id                  = var.project_id
  name                        = "grown"
  provider_name               = "AWS"
  provider_region_name        = "EU_WEST_1"
  provider_instance_size_name = "M30"
}
