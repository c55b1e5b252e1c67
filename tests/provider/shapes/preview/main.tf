resource "mongodbatlas_advanced_cluster" "early" {
  project_id             = var.project_id
  name                   = "early"
  cluster_type           = "SHARDED"
  mongo_db_major_version = "8"
  disk_size_gb           = 50

  replication_specs = [{
    num_shards = 2
    region_configs = [{
      provider_name   = "AWS"
      region_name     = "EU_WEST_1"
      priority        = 7
      electable_specs = { instance_size = "M30", node_count = 3 }
    }]
  }]

  advanced_configuration = {
    default_read_concern = "available"
    javascript_enabled   = false
  }
}

output "early" {
  value = {
    disk   = mongodbatlas_advanced_cluster.early.disk_size_gb
    shards = mongodbatlas_advanced_cluster.early.replication_specs[0].num_shards
    srv    = mongodbatlas_advanced_cluster.early.connection_strings.standard_srv
  }
}
