variable "cluster" {}

output "uri" {
  value = "${var.cluster.srv_address}/${var.cluster.name}"
}
