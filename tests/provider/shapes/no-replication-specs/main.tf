# The backing provider and both size limits have no effect on this cluster.
resource "mongodbatlas_cluster" "plain" {
  project_id                  = var.project_id
  name                        = "plain"
  provider_name               = "AWS"
  backing_provider_name       = "AWS"
  provider_region_name        = "EU_CENTRAL_1"
  provider_instance_size_name = "M20"

  auto_scaling_compute_enabled                    = false
  auto_scaling_compute_scale_down_enabled         = false
  provider_auto_scaling_compute_min_instance_size = "M10"
  provider_auto_scaling_compute_max_instance_size = "M30"
}
