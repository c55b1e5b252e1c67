mock_provider "mongodbatlas" {}

run "overridden" {
  override_resource {
    target = mongodbatlas_cluster.orders
    values = { srv_address = "mongodb+srv://other.example" }
  }

  assert {
    condition     = output.srv == "mongodb+srv://other.example"
    error_message = "The override was not used."
  }
}
