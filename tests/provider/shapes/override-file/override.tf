resource "mongodbatlas_cluster" "staging" {
  provider_instance_size_name = "M20"
  disk_size_gb                = 30
}
