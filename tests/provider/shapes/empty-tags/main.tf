variable "tags" {
  type    = map(string)
  default = {}
}

resource "mongodbatlas_cluster" "bare" {
  project_id                  = var.project_id
  name                        = "bare"
  cloud_backup                = true
  provider_name               = "AWS"
  provider_region_name        = "EU_WEST_1"
  provider_instance_size_name = "M10"

  dynamic "tags" {
    for_each = var.tags

    content {
      key   = tags.key
      value = tags.value
    }
  }

  dynamic "labels" {
    for_each = var.tags

    content {
      key   = labels.key
      value = labels.value
    }
  }
}

output "tag_count" {
  value = length(mongodbatlas_cluster.bare.tags)
}
