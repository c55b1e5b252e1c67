resource "terraform_data" "project" {
  input = var.project_id
}

resource "mongodbatlas_cluster" "renamed" {
  count = 1

  project_id                  = terraform_data.project.output
  name                        = "renamed"
  cloud_backup                = true
  provider_name               = "AWS"
  provider_region_name        = "EU_WEST_1"
  provider_instance_size_name = "M10"

  lifecycle {
    prevent_destroy = true
  }
}

moved {
  from = mongodbatlas_cluster.original
  to   = mongodbatlas_cluster.renamed[0]
}

resource "terraform_data" "seed" {
  depends_on = [mongodbatlas_cluster.renamed]

  lifecycle {
    replace_triggered_by = [mongodbatlas_cluster.renamed]
  }
}
