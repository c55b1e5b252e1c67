terraform {
  backend "local" {
    path = "terraform.tfstate"
  }
}

data "terraform_remote_state" "databases" {
  backend = "local"
  config = {
    path = "../../envs/prod/terraform.tfstate"
  }
}

# Stands for the application's settings.
resource "terraform_data" "settings" {
  input = {
    ORDERS_URI    = "${data.terraform_remote_state.databases.outputs.orders_address}/orders"
    CUSTOMERS_URI = "${data.terraform_remote_state.databases.outputs.customers_address}/customers"
  }
}
