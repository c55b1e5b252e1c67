variable "project_id" {
  type = string
}

variable "event_shards" {
  description = "The deployment pipeline sets this, as TF_VAR_event_shards."
  type        = number
}

variable "zones" {
  type = list(object({
    name   = string
    region = string
    shards = number
  }))
}
