# The old resource reads 0 and "" as "not set".
variable "iops" {
  type    = number
  default = 0
}

variable "volume_type" {
  type    = string
  default = ""
}

variable "version_number" {
  type    = string
  default = null
}

variable "encryption" {
  type    = string
  default = ""
}

resource "mongodbatlas_cluster" "blank" {
  project_id                  = var.project_id
  name                        = "blank"
  mongo_db_major_version      = var.version_number
  encryption_at_rest_provider = var.encryption
  provider_name               = "GCP"
  provider_region_name        = "CENTRAL_US"
  provider_instance_size_name = "M10"
  provider_disk_iops          = var.iops
  provider_volume_type        = var.volume_type
}
