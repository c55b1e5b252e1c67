terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = ">= 1.10, < 2.0"
    }
  }
}

variable "project_id" {
  type = string
}

variable "name" {
  type = string
}

resource "mongodbatlas_cluster" "this" {
  project_id                  = var.project_id
  name                        = var.name
  cloud_backup                = true
  provider_name               = "AWS"
  provider_region_name        = "EU_WEST_1"
  provider_instance_size_name = "M10"
}

output "cluster" {
  value = mongodbatlas_cluster.this
}
