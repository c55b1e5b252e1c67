module "orders" {
  source = "../../modules/cluster"

  project_id = "5f00000000000000000000aa"
  name       = "orders-staging"
  size       = "M10"
  max_size   = "M30"
}

output "orders_address" {
  value = module.orders.srv_address
}
