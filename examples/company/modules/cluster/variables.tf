variable "project_id" {
  type = string
}

variable "name" {
  type = string
}

variable "region" {
  type    = string
  default = "EU_WEST_1"
}

variable "size" {
  description = "The size to start with. Atlas scales it up to max_size."
  type        = string
  default     = "M30"
}

variable "max_size" {
  type    = string
  default = "M60"
}

variable "shards" {
  type    = number
  default = 1
}

variable "tags" {
  type    = map(string)
  default = {}
}
