resource "mongodbatlas_cluster" "sandbox" {
  project_id                   = var.project_id
  name                         = "sandbox"
  provider_name                = "TENANT"
  backing_provider_name        = "AWS"
  provider_region_name         = "US_EAST_1"
  provider_instance_size_name  = "M0"
  auto_scaling_disk_gb_enabled = false

  tags {
    key   = "stage"
    value = "trial"
  }
}

output "facts" {
  value = {
    address   = mongodbatlas_cluster.sandbox.srv_address
    backing   = mongodbatlas_cluster.sandbox.backing_provider_name
    container = mongodbatlas_cluster.sandbox.container_id
    nodes     = mongodbatlas_cluster.sandbox.replication_factor
    scales    = mongodbatlas_cluster.sandbox.auto_scaling_compute_enabled
  }
}
