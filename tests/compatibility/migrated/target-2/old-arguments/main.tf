terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 2.0"
    }
  }
}

resource "mongodbatlas_advanced_cluster" "reports" {
  project_id   = "${var.project}"
  name         = "reports"
  cluster_type = "REPLICASET"
  // the retired kind

  backup_enabled = true

  bi_connector_config = {
    enabled         = "true"
    read_preference = "secondary"
  }

  replication_specs = [
    {
      region_configs = [
        {
          provider_name = "AZURE"
          region_name   = "US_EAST_2"
          priority      = 7
          electable_specs = {
            instance_size = "M20"
            node_count    = 3
          }
        },
      ]
    },
  ]

  advanced_configuration = {
    /* gone since 4.2 */

    no_table_scan = true
  }
}

moved {
  from = mongodbatlas_cluster.reports
  to   = mongodbatlas_advanced_cluster.reports
}

variable "project" {
  default = "6710aa55bb66cc77dd88ee99"
}
