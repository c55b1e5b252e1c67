# One cluster for each change that test_variables.py makes.
variable "clusters" {
  type = map(object({
    size            = optional(string, "M30")
    disk_gb         = optional(number, 40)
    shards          = optional(number, 1)
    electable_nodes = optional(number, 3)
    read_only_nodes = optional(number, 0)
    analytics_nodes = optional(number, 0)
    other_regions   = optional(list(object({ name = string, priority = number })), [])
    tags            = optional(map(string), {})
    scales          = optional(bool, false)
  }))
  default = {
    analytics-added   = {}
    analytics-removed = { analytics_nodes = 1 }
    disk              = {}
    electable         = {}
    read-only-added   = {}
    read-only-removed = { read_only_nodes = 2 }
    region-added      = {}
    region-removed    = { other_regions = [{ name = "EU_WEST_2", priority = 6 }] }
    scaling-off       = { scales = true }
    scaling-on        = {}
    shard-added       = { shards = 2 }
    shard-removed     = { shards = 3 }
    size              = {}
    size-with-extras  = { read_only_nodes = 1, analytics_nodes = 1 }
    tags-added        = {}
    tags-removed      = { tags = { team = "search" } }
  }
}

module "legacy" {
  source   = "./legacy"
  for_each = var.clusters

  project_id      = var.project_id
  name            = "legacy-${each.key}"
  size            = each.value.size
  disk_gb         = each.value.disk_gb
  shards          = each.value.shards
  electable_nodes = each.value.electable_nodes
  read_only_nodes = each.value.read_only_nodes
  analytics_nodes = each.value.analytics_nodes
  other_regions   = each.value.other_regions
  tags            = each.value.tags
  scales          = each.value.scales
}

module "advanced" {
  source   = "./advanced"
  for_each = var.clusters

  project_id      = var.project_id
  name            = "advanced-${each.key}"
  size            = each.value.size
  disk_gb         = each.value.disk_gb
  shards          = each.value.shards
  electable_nodes = each.value.electable_nodes
  read_only_nodes = each.value.read_only_nodes
  analytics_nodes = each.value.analytics_nodes
  other_regions   = each.value.other_regions
  tags            = each.value.tags
  scales          = each.value.scales
}
