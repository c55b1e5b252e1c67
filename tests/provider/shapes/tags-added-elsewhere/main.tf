resource "mongodbatlas_cluster" "billed" {
  project_id                  = var.project_id
  name                        = "billed"
  provider_name               = "AWS"
  provider_region_name        = "EU_WEST_1"
  provider_instance_size_name = "M10"

  lifecycle {
    ignore_changes = [tags]
  }
}
