terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 2.0"
    }
  }
}

resource "mongodbatlas_project_ip_access_list" "office" {
  project_id = "6710aa55bb66cc77dd88ee99"
  cidr_block = "192.0.2.0/24"

  timeouts = {
    read = "5m"
  }
}

data "mongodbatlas_team" "dba" {
  org_id = "6710aa55bb66cc77dd88ee00"
  name   = "dba"
}

output "team" {
  value = data.mongodbatlas_team.dba.name
}
