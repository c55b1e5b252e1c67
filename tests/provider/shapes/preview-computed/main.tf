locals {
  regions = [{
    provider_name   = "AWS"
    region_name     = "EU_WEST_1"
    priority        = 7
    electable_specs = { instance_size = "M30", node_count = 3 }
  }]
  specs = [merge({ zone_name = "Europe", num_shards = 3 }, { region_configs = local.regions })]
}

resource "mongodbatlas_advanced_cluster" "computed" {
  project_id        = var.project_id
  name              = "computed"
  cluster_type      = "SHARDED"
  replication_specs = local.specs
}
