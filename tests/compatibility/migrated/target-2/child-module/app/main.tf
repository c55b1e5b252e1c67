variable "cluster" {}

output "uri" {
  value = "${var.cluster.connection_strings.standard_srv}/${var.cluster.name}"
}
