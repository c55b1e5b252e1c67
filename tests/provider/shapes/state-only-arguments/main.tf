resource "mongodbatlas_cluster" "kept" {
  project_id                  = var.project_id
  name                        = "kept"
  cloud_backup                = true
  retain_backups_enabled      = true
  provider_name               = "AWS"
  provider_region_name        = "EU_WEST_1"
  provider_instance_size_name = "M10"

  timeouts {
    create = "60m"
    delete = "2h"
  }
}
