variable "scaling" {
  type = map(object({ up = optional(bool), down = optional(bool) }))
  default = {
    unset = {}
    off   = { up = false, down = false }
    up    = { up = true, down = false }
    both  = { up = true, down = true }
  }
}

resource "mongodbatlas_cluster" "elastic" {
  for_each = var.scaling

  project_id                  = var.project_id
  name                        = "elastic-${each.key}"
  provider_name               = "AWS"
  provider_region_name        = "EU_WEST_1"
  provider_instance_size_name = "M20"

  auto_scaling_compute_enabled                    = each.value.up
  auto_scaling_compute_scale_down_enabled         = each.value.down
  provider_auto_scaling_compute_min_instance_size = "M10"
  provider_auto_scaling_compute_max_instance_size = "M40"
}
