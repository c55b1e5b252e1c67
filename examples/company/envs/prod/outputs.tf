output "orders_address" {
  value = module.orders.srv_address
}

output "customers_address" {
  value = mongodbatlas_cluster.customers.connection_strings[0].standard_srv
}
