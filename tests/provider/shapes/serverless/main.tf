locals {
  instances = { notes = "EU_WEST_1", drafts = "US_EAST_1" }
}

resource "mongodbatlas_serverless_instance" "app" {
  for_each = local.instances

  project_id                              = var.project_id
  name                                    = each.key
  provider_settings_provider_name         = "SERVERLESS"
  provider_settings_backing_provider_name = "AWS"
  provider_settings_region_name           = each.value
  termination_protection_enabled          = true
  auto_indexing                           = false

  tags {
    key   = "team"
    value = "docs"
  }
}

data "mongodbatlas_serverless_instance" "notes" {
  project_id = var.project_id
  name       = mongodbatlas_serverless_instance.app["notes"].name
}

output "addresses" {
  value = { for name, app in mongodbatlas_serverless_instance.app : name => app.connection_strings_standard_srv }
}

output "notes" {
  value = {
    id      = mongodbatlas_serverless_instance.app["notes"].id
    cloud   = data.mongodbatlas_serverless_instance.notes.provider_settings_backing_provider_name
    region  = data.mongodbatlas_serverless_instance.notes.provider_settings_region_name
    tags    = data.mongodbatlas_serverless_instance.notes.tags
    private = mongodbatlas_serverless_instance.app["notes"].connection_strings_private_endpoint_srv
  }
}
