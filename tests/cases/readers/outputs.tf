locals {
  blue    = resource.mongodbatlas_cluster.fleet["blue"]
  strings = local.blue.connection_strings
  both    = values(mongodbatlas_cluster.fleet)
}

resource "terraform_data" "dns" {
  input      = local.blue.id
  depends_on = [mongodbatlas_cluster.fleet]
}

output "hosts" {
  value = { for name, cluster in mongodbatlas_cluster.fleet : name => cluster.srv_address }
}

output "script" {
  value = <<-EOT
    # mongodbatlas_cluster.fleet is only text here
    %{for cluster in local.both~}
    ping ${cluster.connection_strings.0.standard_srv} ${cluster.provider_region_name}
    %{endfor~}
  EOT
}

output "strings" {
  value = [local.strings[0].standard, one(local.strings).standard_srv, length(local.strings)]
}

output "backups" {
  value = local.both[*].cloud_backup
}

output "shadowed" {
  value = [for mongodbatlas_cluster in [{ fleet = 1 }] : mongodbatlas_cluster.fleet]
}

output "private" {
  value = try(local.blue.connection_strings[0].private_endpoint[0].srv_connection_string, null)
}
