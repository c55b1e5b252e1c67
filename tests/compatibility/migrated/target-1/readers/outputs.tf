locals {
  blue    = resource.mongodbatlas_advanced_cluster.fleet["blue"]
  strings = local.blue.connection_strings
  both    = values(mongodbatlas_advanced_cluster.fleet)
}

resource "terraform_data" "dns" {
  input = join("-", [for key, value in {
    cluster_id    = local.blue.cluster_id
    cluster_name  = local.blue.name
    project_id    = local.blue.project_id
    provider_name = local.blue.replication_specs[0].region_configs[0].provider_name
  } : "${base64encode(key)}:${base64encode(value)}"])
  depends_on = [mongodbatlas_advanced_cluster.fleet]
}

output "hosts" {
  value = { for name, cluster in mongodbatlas_advanced_cluster.fleet : name => cluster.connection_strings[0].standard_srv }
}

output "script" {
  value = <<-EOT
    # mongodbatlas_cluster.fleet is only text here
    %{for cluster in local.both~}
    ping ${cluster.connection_strings.0.standard_srv} ${cluster.replication_specs[0].region_configs[0].region_name}
    %{endfor~}
  EOT
}

output "strings" {
  value = [local.strings[0].standard, one(local.strings).standard_srv, length(local.strings)]
}

output "backups" {
  value = local.both[*].backup_enabled
}

output "shadowed" {
  value = [for mongodbatlas_cluster in [{ fleet = 1 }] : mongodbatlas_cluster.fleet]
}

output "private" {
  value = try(local.blue.connection_strings[0].private_endpoint[0].srv_connection_string, null)
}
