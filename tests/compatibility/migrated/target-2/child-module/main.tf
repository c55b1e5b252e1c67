terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 2.0"
    }
  }
}

module "store" {
  source   = "./store"
  for_each = toset(["eu"])
  name     = each.key
}

module "app" {
  source  = "./app"
  cluster = module.store["eu"].cluster
}

output "uri" {
  value = module.app.uri
}

output "first" {
  value = module.store["eu"].strings[0].standard
}
