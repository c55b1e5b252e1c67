terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.15"
    }
  }
}

provider "mongodbatlas" {}

variable "project_id" {
  type    = string
  default = "0123456789abcdef01234567"
}
