terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.8.0"
    }
  }
}

resource "mongodbatlas_cluster" "reports" {
  project_id                  = "${var.project}"
  name                        = "reports"
  backup_enabled              = false // the retired kind
  provider_backup_enabled     = true
  provider_name               = "AZURE"
  provider_region_name        = "US_EAST_2"
  provider_instance_size_name = "M20"
  provider_disk_type_name     = "P6"

  bi_connector = {
    enabled         = "true"
    read_preference = "secondary"
  }

  advanced_configuration {
    fail_index_key_too_long = false /* gone since 4.2 */
    no_table_scan           = true
  }
}

variable "project" {
  default = "6710aa55bb66cc77dd88ee99"
}
