mock_provider "mongodbatlas" {
  mock_resource "mongodbatlas_cluster" {
    defaults = {
      srv_address = "mongodb+srv://orders.example.net"
      connection_strings = [{
        standard     = "mongodb://orders.example.net:27017"
        standard_srv = "mongodb+srv://orders.example.net"
      }]
    }
  }
}

variables {
  project_id = "0123456789abcdef01234567"
  name       = "orders"
}

run "a_replica_set_with_backups" {
  assert {
    condition     = mongodbatlas_cluster.this.cluster_type == "REPLICASET"
    error_message = "One shard makes a replica set."
  }

  assert {
    condition     = mongodbatlas_cluster.this.cloud_backup
    error_message = "Backups must be on."
  }

  assert {
    condition     = output.srv_address == "mongodb+srv://orders.example.net"
    error_message = "The address must reach the caller."
  }
}

run "several_shards" {
  command = plan

  variables {
    shards = 3
  }

  assert {
    condition     = mongodbatlas_cluster.this.cluster_type == "SHARDED"
    error_message = "Several shards make a sharded cluster."
  }
}
