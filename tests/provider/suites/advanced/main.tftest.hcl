mock_provider "mongodbatlas" {
  mock_resource "mongodbatlas_advanced_cluster" {
    defaults = {
      connection_strings = [{
        standard_srv     = "mongodb+srv://events.example"
        private_endpoint = []
      }]
      replication_specs = { id = "6710aa55bb66cc77dd880001" }
    }
  }
}

run "applied" {
  assert {
    condition     = output.strings[0].standard_srv == "mongodb+srv://events.example"
    error_message = "The mock was not used."
  }

  assert {
    condition     = length(output.strings[0].private_endpoint) == 0
    error_message = "There is an endpoint."
  }

  assert {
    condition     = mongodbatlas_cloud_backup_schedule.events.copy_settings[0].replication_spec_id == "6710aa55bb66cc77dd880001"
    error_message = "Another zone is copied."
  }

  assert {
    condition     = mongodbatlas_advanced_cluster.events.replication_specs[0].num_shards == 2
    error_message = "The number of shards is wrong."
  }

  assert {
    condition     = one(mongodbatlas_advanced_cluster.events.tags).value == "data"
    error_message = "The tag is wrong."
  }
}
