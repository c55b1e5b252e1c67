terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.30"
    }
  }
}

resource "mongodbatlas_cluster" "stage" {
  project_id                  = "6710aa55bb66cc77dd88ee99"
  name                        = "stage"
  provider_name               = "AWS"
  provider_region_name        = "US_EAST_1"
  provider_instance_size_name = "M30"
}
