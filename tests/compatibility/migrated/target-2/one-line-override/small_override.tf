resource "mongodbatlas_advanced_cluster" "stage" {
  replication_specs = [
    {
      region_configs = [
        {
          provider_name = "AWS"
          region_name   = "US_EAST_1"
          priority      = 7
          electable_specs = {
            instance_size = "M10"
            node_count    = 3
          }
        },
      ]
    },
  ]
}
