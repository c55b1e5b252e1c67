variable "cost_centre" {
  type      = string
  default   = "confidential-4711"
  sensitive = true
}

resource "mongodbatlas_cluster" "private" {
  project_id                  = var.project_id
  name                        = "private"
  cloud_backup                = true
  provider_name               = "AWS"
  provider_region_name        = "EU_WEST_1"
  provider_instance_size_name = "M10"

  tags {
    key   = "cost-centre"
    value = var.cost_centre
  }
}
