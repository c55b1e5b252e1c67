mock_provider "mongodbatlas" {
  mock_data "mongodbatlas_cluster" {
    defaults = {
      srv_address = "mongodb+srv://shared.example"
      tags        = [{ key = "team", value = "platform" }]
    }
  }
}

run "planned" {
  command = plan

  assert {
    condition     = output.srv == "mongodb+srv://shared.example" && output.tags.team == "platform"
    error_message = "The mock was not used."
  }
}
