terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.30"
    }
  }
}

resource "mongodbatlas_cluster" "queue" {
  project_id                  = "6710aa55bb66cc77dd88ee99"
  name                        = "queue"
  provider_name               = "AWS"
  provider_region_name        = "US_WEST_2"
  provider_instance_size_name = "M10"
}

module "worker" {
  source  = "./worker"
  cluster = mongodbatlas_cluster.queue
}

output "summary" {
  value = module.worker.summary
}
