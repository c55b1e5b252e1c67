terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.30"
    }
  }
}

variable "tags" {
  type    = map(string)
  default = {}
}

variable "labels" {
  type    = list(object({ key = string, value = string }))
  default = [{ key = "tier", value = "1" }, { key = "tier", value = "1" }]
}

resource "mongodbatlas_cluster" "billing" {
  project_id                  = "6710aa55bb66cc77dd88ee99"
  name                        = "billing"
  provider_name               = "AWS"
  provider_region_name        = "SA_EAST_1"
  provider_instance_size_name = "M10"

  tags {
    key   = "cost centre"
    value = "4410" # finance
  }
  dynamic "tags" {
    for_each = var.tags
    content {
      key   = tags.key
      value = tags.value
    }
  }
  dynamic "labels" {
    for_each = var.labels
    content {
      key   = labels.value.key
      value = labels.value.value
    }
  }
}

output "tag_keys" {
  value = sort(mongodbatlas_cluster.billing.tags[*].key)
}

output "labels" {
  value = mongodbatlas_cluster.billing.labels
}
