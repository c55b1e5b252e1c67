terraform {
  required_providers {
    mongodbatlas = { source = "mongodb/mongodbatlas" }
  }
}

resource "mongodbatlas_project" "main" {
  name   = "shop"
  org_id = "0123456789abcdef0000000f"

  api_keys {
    api_key_id = "0123456789abcdef00000003"
    role_names = ["GROUP_READ_ONLY"]
  }
}

resource "mongodbatlas_private_endpoint" "main" {
  project_id    = mongodbatlas_project.main.id
  provider_name = "AWS"
  region        = "eu-west-1"
}

resource "mongodbatlas_private_endpoint_interface_link" "main" {
  project_id            = mongodbatlas_private_endpoint.main.project_id
  private_link_id       = mongodbatlas_private_endpoint.main.private_link_id
  interface_endpoint_id = "vpce-1"
}

resource "mongodbatlas_privatelink_endpoint_service_adl" "main" {
  project_id    = mongodbatlas_project.main.id
  endpoint_id   = "vpce-2"
  provider_name = "AWS"
  type          = "DATA_LAKE"
  comment       = "For the lake."
}

resource "mongodbatlas_cloud_provider_snapshot_backup_policy" "main" {
  project_id            = mongodbatlas_project.main.id
  cluster_name          = "ledger"
  reference_hour_of_day = 3
  update_snapshots      = true

  policies {
    id = "policy"

    policy_item {
      id                 = "daily"
      frequency_type     = "daily"
      frequency_interval = 1
      retention_unit     = "days"
      retention_value    = 7
    }
  }
}
