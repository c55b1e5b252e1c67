resource "mongodbatlas_cluster" "wiki" {
  project_id                  = var.project_id
  name                        = "wiki"
  provider_name               = "TENANT"
  backing_provider_name       = "AWS"
  provider_region_name        = "EU_WEST_1"
  provider_instance_size_name = "M2"
}

resource "mongodbatlas_advanced_cluster" "blog" {
  project_id   = var.project_id
  name         = "blog"
  cluster_type = "REPLICASET"

  replication_specs {
    region_configs {
      provider_name         = "TENANT"
      backing_provider_name = "AWS"
      region_name           = "US_EAST_1"
      priority              = 7

      electable_specs {
        instance_size = "M5"
      }
    }
  }
}

data "mongodbatlas_shared_tier_snapshots" "blog" {
  project_id   = var.project_id
  cluster_name = mongodbatlas_advanced_cluster.blog.name
}

data "mongodbatlas_shared_tier_snapshot" "latest" {
  project_id   = var.project_id
  cluster_name = data.mongodbatlas_shared_tier_snapshots.blog.cluster_name
  snapshot_id  = data.mongodbatlas_shared_tier_snapshots.blog.results[0].snapshot_id
}

data "mongodbatlas_shared_tier_restore_jobs" "blog" {
  project_id   = var.project_id
  cluster_name = mongodbatlas_advanced_cluster.blog.name
}

data "mongodbatlas_shared_tier_restore_job" "drill" {
  project_id   = var.project_id
  cluster_name = mongodbatlas_advanced_cluster.blog.name
  job_id       = "0123456789abcdef0000000a"
}

output "backups" {
  value = {
    snapshots = data.mongodbatlas_shared_tier_snapshots.blog.total_count
    latest    = data.mongodbatlas_shared_tier_snapshot.latest.id
    finished  = data.mongodbatlas_shared_tier_snapshot.latest.finish_time
    restores  = [for job in data.mongodbatlas_shared_tier_restore_jobs.blog.results : job.job_id]
    drill     = data.mongodbatlas_shared_tier_restore_job.drill.job_id
    status    = data.mongodbatlas_shared_tier_restore_job.drill.status
  }
}
