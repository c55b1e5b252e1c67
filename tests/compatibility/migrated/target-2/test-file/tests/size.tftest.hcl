mock_provider "mongodbatlas" {
  mock_resource "mongodbatlas_advanced_cluster" {
    defaults = {
      connection_strings = { standard_srv = "mongodb+srv://unit.example" }
    }
  }
}

run "size" {
  assert {
    condition     = mongodbatlas_advanced_cluster.unit.replication_specs[0].region_configs[0].electable_specs.instance_size == "M10"
    error_message = "Too large."
  }
}
