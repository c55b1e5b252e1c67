resource "mongodbatlas_maintenance_window" "weekly" {
  project_id  = var.project_id
  day_of_week = 1
}

resource "mongodbatlas_cluster" "vault" {
  project_id                  = var.project_id
  name                        = "vault"
  cloud_backup                = true
  provider_name               = "AWS"
  provider_region_name        = "EU_WEST_1"
  provider_instance_size_name = "M10"
}

resource "mongodbatlas_cloud_backup_schedule" "vault" {
  project_id   = mongodbatlas_cluster.vault.project_id
  cluster_name = mongodbatlas_cluster.vault.name
}
