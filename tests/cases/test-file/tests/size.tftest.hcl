mock_provider "mongodbatlas" {
  mock_resource "mongodbatlas_cluster" {
    defaults = {
      connection_strings = [{ standard_srv = "mongodb+srv://unit.example" }]
    }
  }
}

run "size" {
  assert {
    condition     = mongodbatlas_cluster.unit.provider_instance_size_name == "M10"
    error_message = "Too large."
  }
}
