variable "cluster" {
  type = object({
    name               = string
    srv_address        = string
    connection_strings = list(object({ standard = string }))
  })
}

output "summary" {
  value = [var.cluster.name, var.cluster.srv_address, var.cluster.connection_strings[0].standard]
}
