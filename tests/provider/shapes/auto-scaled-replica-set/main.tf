resource "mongodbatlas_cluster" "elastic" {
  project_id                  = var.project_id
  name                        = "elastic"
  cluster_type                = "REPLICASET"
  provider_name               = "AWS"
  provider_region_name        = "EU_WEST_1"
  provider_instance_size_name = "M30"

  auto_scaling_compute_enabled                    = true
  provider_auto_scaling_compute_max_instance_size = "M60"

  lifecycle {
    ignore_changes = [provider_instance_size_name]
  }
}
