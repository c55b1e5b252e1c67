# main.tf:10: assumed-topology: 3 nodes and 1 shard assumed, so the plan would undo any growth in Atlas

# ==> main.tf
terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.30"
    }
  }
}

resource "mongodbatlas_advanced_cluster" "fleet" {
  for_each = toset(["blue", "green"])

  project_id     = "6710aa55bb66cc77dd88ee99"
  name           = each.key
  cluster_type   = "REPLICASET"
  backup_enabled = true

  replication_specs {
    zone_name = "Zone 1"
    region_configs {
      provider_name = "AWS"
      region_name   = "AP_SOUTH_1"
      priority      = 7
      electable_specs {
        instance_size = "M10"
        node_count    = 3
      }
    }
  }

  lifecycle {
    postcondition {
      condition     = self.replication_specs[0].region_configs[0].electable_specs[0].instance_size != "M0"
      error_message = "Got ${self.replication_specs[0].region_configs[0].provider_name}."
    }
  }
}

removed {
  from = mongodbatlas_cluster.fleet

  lifecycle {
    destroy = false
  }
}

import {
  for_each = toset(["blue", "green"])
  to       = mongodbatlas_advanced_cluster.fleet[each.key]
  id       = "6710aa55bb66cc77dd88ee99-${each.key}"
}

# ==> outputs.tf
locals {
  blue    = resource.mongodbatlas_advanced_cluster.fleet["blue"]
  strings = local.blue.connection_strings
  both    = values(mongodbatlas_advanced_cluster.fleet)
}

locals {
  # Kept as it was before the provider upgrade, so that what reads it does not change.
  cluster_old_id = join("-", [for key, value in {
    cluster_id    = local.blue.cluster_id
    cluster_name  = local.blue.name
    project_id    = local.blue.project_id
    provider_name = local.blue.replication_specs[0].region_configs[0].provider_name
  } : "${base64encode(key)}:${base64encode(value)}"])
}

resource "terraform_data" "dns" {
  input      = local.cluster_old_id
  depends_on = [mongodbatlas_advanced_cluster.fleet]
}

output "hosts" {
  value = { for name, cluster in mongodbatlas_advanced_cluster.fleet : name => cluster.connection_strings[0].standard_srv }
}

output "script" {
  value = <<-EOT
    # mongodbatlas_cluster.fleet is only text here
    %{for cluster in local.both~}
    ping ${cluster.connection_strings.0.standard_srv} ${cluster.replication_specs[0].region_configs[0].region_name}
    %{endfor~}
  EOT
}

output "strings" {
  value = [local.strings[0].standard, one(local.strings).standard_srv, length(local.strings)]
}

output "backups" {
  value = local.both[*].backup_enabled
}

output "shadowed" {
  value = [for mongodbatlas_cluster in [{ fleet = 1 }] : mongodbatlas_cluster.fleet]
}

output "private" {
  value = try(local.blue.connection_strings[0].private_endpoint[0].srv_connection_string, null)
}
