terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.30"
    }
  }
}

resource "mongodbatlas_cluster" "archive" {
  project_id = "6710aa55bb66cc77dd88ee99"
  name       = "archive"

  # Five members survive two failures.
  replication_factor = 5
  num_shards         = 2 # by tenant

  provider_name               = "AWS"
  provider_region_name        = "EU-NORTH-1"
  provider_instance_size_name = "M40"
  provider_disk_iops          = 4500
  provider_volume_type        = "PROVISIONED"
  disk_size_gb                = 320

  # Always on, whatever this says.
  provider_encrypt_ebs_volume = true
  mongo_db_major_version      = 7

  auto_scaling_compute_enabled                    = false
  provider_auto_scaling_compute_max_instance_size = "M60" # for later

  lifecycle {
    prevent_destroy = true
    ignore_changes  = [disk_size_gb, provider_encrypt_ebs_volume]
  }
}
