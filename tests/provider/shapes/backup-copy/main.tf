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

  policy_item_daily {
    frequency_interval = 1
    retention_unit     = "days"
    retention_value    = 7
  }

  copy_settings {
    cloud_provider      = "AWS"
    region_name         = "EU_CENTRAL_1"
    frequencies         = ["DAILY"]
    should_copy_oplogs  = false
    replication_spec_id = mongodbatlas_cluster.vault.replication_specs.*.id[0]
  }
}
