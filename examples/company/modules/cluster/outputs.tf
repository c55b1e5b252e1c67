output "name" {
  value = mongodbatlas_cluster.this.name
}

output "srv_address" {
  value = mongodbatlas_cluster.this.srv_address
}

output "uri" {
  value = mongodbatlas_cluster.this.connection_strings[0].standard
}
