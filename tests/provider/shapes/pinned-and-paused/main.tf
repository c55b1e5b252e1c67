resource "mongodbatlas_cluster" "asleep" {
  project_id                  = var.project_id
  name                        = "asleep"
  paused                      = true
  provider_name               = "AWS"
  provider_region_name        = "EU_WEST_1"
  provider_instance_size_name = "M10"
}

resource "mongodbatlas_cluster" "pinned" {
  project_id                  = var.project_id
  name                        = "pinned"
  provider_name               = "AWS"
  provider_region_name        = "EU_WEST_1"
  provider_instance_size_name = "M10"

  pinned_fcv {
    expiration_date = "2040-01-01T00:00:00Z"
  }
}

output "pins" {
  value = [mongodbatlas_cluster.asleep.pinned_fcv, mongodbatlas_cluster.pinned.pinned_fcv]
}
