terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.41"
    }
  }

  backend "local" {
    path = "terraform.tfstate"
  }
}

provider "mongodbatlas" {}
