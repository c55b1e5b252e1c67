resource "mongodbatlas_database_user" "storefront" {
  project_id         = var.project_id
  username           = "CN=storefront"
  x509_type          = "CUSTOMER"
  auth_database_name = "$external"

  roles {
    role_name     = "read"
    database_name = "products"
  }

  scopes {
    name = mongodbatlas_cluster.catalogue.name
    type = "CLUSTER"
  }
}

output "products_uri" {
  value = "${mongodbatlas_cluster.catalogue.connection_strings[0].standard_srv}/products"
}
