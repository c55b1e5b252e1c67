# What a module loops over may be null while its cluster is switched off.
module "spread" {
  source = "./cluster"

  project_id = var.project_id
  name       = "spread"
  regions = [
    { name = "EU_WEST_2", priority = 6, nodes = 1 },
    { name = "EU_WEST_1", priority = 7, nodes = 2 },
  ]
}

module "single" {
  source = "./cluster"

  project_id = var.project_id
  name       = "single"
  regions    = []
  region     = "EU_NORTH_1"
}

module "off" {
  source = "./cluster"

  project_id = var.project_id
  name       = "off"
  enabled    = false
}
