include "root" {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  source = "../../../modules//cluster"
}

inputs = {
  name   = "reports"
  region = "EU_CENTRAL_1"
  shards = 2
}
