resource "mongodbatlas_cluster" "private" {
  project_id                  = var.project_id
  name                        = "private"
  provider_name               = "AWS"
  provider_region_name        = "EU_WEST_1"
  provider_instance_size_name = "M10"
}

resource "mongodbatlas_network_peering" "apps" {
  project_id             = var.project_id
  container_id           = mongodbatlas_cluster.private.container_id
  provider_name          = "AWS"
  accepter_region_name   = "eu-west-1"
  aws_account_id         = "111122223333"
  vpc_id                 = "vpc-0a1b2c"
  route_table_cidr_block = "10.20.0.0/16"
}

resource "mongodbatlas_project_ip_access_list" "apps" {
  project_id = var.project_id
  cidr_block = mongodbatlas_network_peering.apps.route_table_cidr_block
  comment    = "peered applications"
}
