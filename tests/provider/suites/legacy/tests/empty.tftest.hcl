mock_provider "mongodbatlas" {}

run "planned" {
  command = plan

  assert {
    condition     = mongodbatlas_cluster.orders.provider_instance_size_name == "M10"
    error_message = "The size is wrong."
  }

  assert {
    condition     = one(mongodbatlas_cluster.orders.replication_specs).num_shards == 1
    error_message = "It is sharded."
  }
}

run "applied" {}
