# main.tf:10: assumed-topology: 3 nodes and 1 shard assumed, so the plan would undo any growth in Atlas
# main.tf:26: dropped-argument: provider 2.x has no fail_index_key_too_long
# main.tf:18: dropped-argument: an advanced cluster sizes its Azure disk with disk_size_gb instead
# main.tf:5: upgrade-in-steps: the provider was held to "~> 1.8.0": apply the old configuration on 1.41 first

# ==> main.tf
terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 2.12.0"
    }
  }
}

resource "mongodbatlas_advanced_cluster" "reports" {
  project_id   = "${var.project}"
  name         = "reports"
  cluster_type = "REPLICASET"
  // the retired kind
  # Removed: backup_enabled = false

  backup_enabled = true

  bi_connector_config = {
    enabled         = "true"
    read_preference = "secondary"
  }

  replication_specs = [{
    region_configs = [{
      provider_name = "AZURE"
      region_name   = "US_EAST_2"
      priority      = 7
      electable_specs = {
        instance_size = "M20"
        node_count    = 3
      }
    }]
  }]

  advanced_configuration = {
    /* gone since 4.2 */
    # Removed: fail_index_key_too_long = false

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
