resource "mongodbatlas_cluster" "stage" { provider_instance_size_name = "M10" }
