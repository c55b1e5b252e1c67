variable "labels" {
  type    = map(string)
  default = {}
}

# The database of the comments service.
resource "mongodbatlas_serverless_instance" "comments" {
  count = terraform.workspace == "preview" ? 0 : 1

  project_id = "0123456789abcdef01234567"
  name       = "comments-${terraform.workspace}"

  provider_settings_backing_provider_name = "GCP"
  provider_settings_provider_name         = "SERVERLESS"
  provider_settings_region_name           = "WESTERN_EUROPE" # Beside the service.

  continuous_backup_enabled = true

  dynamic "tags" {
    for_each = var.labels
    content {
      key   = tags.key
      value = tags.value
    }
  }

  lifecycle {
    prevent_destroy = true
    ignore_changes  = [provider_settings_region_name, auto_indexing, tags]
  }
}

data "mongodbatlas_serverless_instances" "all" {
  project_id = "0123456789abcdef01234567"
}

data "mongodbatlas_shared_tier_restore_jobs" "wiki" {
  project_id   = "0123456789abcdef01234567"
  cluster_name = "wiki"
}

output "address" {
  value = one(mongodbatlas_serverless_instance.comments[*].connection_strings_standard_srv)
}

output "regions" {
  value = { for each in data.mongodbatlas_serverless_instances.all.results : each.name => each.provider_settings_region_name }
}

output "restores" {
  value = data.mongodbatlas_shared_tier_restore_jobs.wiki.results
}
