mock_provider "mongodbatlas" {
  source = "./tests/mocks"
}

run "mocked" {
  assert {
    condition     = output.srv == "mongodb+srv://orders.example" && output.disk == 40
    error_message = "The mock was not used."
  }

  assert {
    condition     = output.hosts == "mongodb://orders.example:27017"
    error_message = "The hosts are wrong."
  }

  assert {
    condition     = mongodbatlas_network_peering.app.container_id == "container-1"
    error_message = "The peering has another container."
  }
}
