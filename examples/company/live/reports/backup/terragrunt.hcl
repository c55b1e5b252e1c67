include "root" {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  source = "../../../modules//backup"
}

dependency "cluster" {
  config_path = "../cluster"

  mock_outputs = {
    name = "reports"
  }
  mock_outputs_allowed_terraform_commands = ["init", "validate"]
}

inputs = {
  cluster_name = dependency.cluster.outputs.name
}
