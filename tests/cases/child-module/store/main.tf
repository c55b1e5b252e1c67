terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.30"
    }
  }
}

variable "name" {}

resource "mongodbatlas_cluster" "this" {
  count                       = 1
  project_id                  = "6710aa55bb66cc77dd88ee99"
  name                        = var.name
  provider_name               = "AZURE"
  provider_region_name        = "EUROPE_NORTH"
  provider_instance_size_name = "M10"
}

output "cluster" {
  value = one(mongodbatlas_cluster.this)
}

output "strings" {
  value = mongodbatlas_cluster.this[0].connection_strings
}
