variable "tiers" {
  type = map(object({ provider = string, size = string, disk_gb = optional(number) }))
  default = {
    trial = { provider = "TENANT", size = "M0" }
    live  = { provider = "AWS", size = "M10", disk_gb = 20 }
  }
}

resource "mongodbatlas_cluster" "app" {
  for_each = var.tiers

  project_id                   = var.project_id
  name                         = "app-${each.key}"
  cluster_type                 = "REPLICASET"
  provider_name                = each.value.provider
  backing_provider_name        = "AWS"
  provider_region_name         = "US_EAST_1"
  provider_instance_size_name  = each.value.size
  disk_size_gb                 = each.value.disk_gb
  auto_scaling_disk_gb_enabled = each.key == "live"
}

output "addresses" {
  value = { for stage, cluster in mongodbatlas_cluster.app : stage => cluster.srv_address }
}
