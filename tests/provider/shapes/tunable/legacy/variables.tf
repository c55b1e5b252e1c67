terraform {
  required_providers {
    mongodbatlas = { source = "mongodb/mongodbatlas" }
  }
}

variable "project_id" { type = string }
variable "name" { type = string }
variable "size" { type = string }
variable "disk_gb" { type = number }
variable "shards" { type = number }
variable "electable_nodes" { type = number }
variable "read_only_nodes" { type = number }
variable "analytics_nodes" { type = number }
variable "other_regions" { type = list(object({ name = string, priority = number })) }
variable "tags" { type = map(string) }
variable "scales" { type = bool }
