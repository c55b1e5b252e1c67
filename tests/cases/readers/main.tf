terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.30"
    }
  }
}

resource "mongodbatlas_cluster" "fleet" {
  for_each = toset(["blue", "green"])

  project_id                  = "6710aa55bb66cc77dd88ee99"
  name                        = each.key
  provider_name               = "AWS"
  provider_region_name        = "AP_SOUTH_1"
  provider_instance_size_name = "M10"
  cloud_backup                = true

  lifecycle {
    postcondition {
      condition     = self.provider_instance_size_name != "M0"
      error_message = "Got ${self.provider_name}."
    }
  }
}
