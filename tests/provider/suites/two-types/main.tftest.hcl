mock_provider "mongodbatlas" {
  mock_resource "mongodbatlas_advanced_cluster" {
    defaults = {
      connection_strings = [{ standard = "mongodb://events.example" }]
    }
  }

  mock_resource "mongodbatlas_cluster" {
    defaults = {
      srv_address = "mongodb+srv://orders.example"
    }
  }
}

run "applied" {
  assert {
    condition     = mongodbatlas_advanced_cluster.events.connection_strings[0].standard == "mongodb://events.example"
    error_message = "The first mock was not used."
  }

  assert {
    condition     = mongodbatlas_cluster.orders.srv_address == "mongodb+srv://orders.example"
    error_message = "The second mock was not used."
  }
}
