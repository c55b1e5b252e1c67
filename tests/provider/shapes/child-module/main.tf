module "database" {
  source   = "./database"
  for_each = toset(["blue", "green"])

  project_id = var.project_id
  name       = each.key
}

output "addresses" {
  value = [for database in module.database : database.cluster.connection_strings[0].standard_srv]
}

output "size" {
  value = module.database["blue"].cluster.provider_instance_size_name
}
