resource "mongodbatlas_cluster" "private" {
  project_id                  = var.project_id
  name                        = "private"
  provider_name               = "GCP"
  provider_region_name        = "WESTERN_EUROPE"
  provider_instance_size_name = "M10"
}

resource "mongodbatlas_network_peering" "apps" {
  project_id     = var.project_id
  container_id   = mongodbatlas_cluster.private.container_id
  provider_name  = "GCP"
  gcp_project_id = "shop-apps"
  network_name   = "default"
}

output "atlas_network" {
  value = mongodbatlas_network_peering.apps.atlas_vpc_name
}
