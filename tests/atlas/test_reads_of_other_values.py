"""In 2.x code, a guarded read of a mixed collection may be meant for what is no cluster."""

CONFIGURATION = """terraform {
  required_providers {
    mongodbatlas = { source = "mongodb/mongodbatlas", version = "~> 2.0" }
  }
}
resource "mongodbatlas_advanced_cluster" "a" {
  project_id        = "p"
  name              = "a"
  cluster_type      = "REPLICASET"
  replication_specs = [{ region_configs = [] }]
}
locals {
  all = [mongodbatlas_advanced_cluster.a, { id = "x" }]
  ids = [for each in local.all : try(each.cluster_id, each.id)]
  uri = mongodbatlas_advanced_cluster.a.connection_strings.standard
}
"""


def test_a_fallback_for_another_value_is_left(migrate):
    assert migrate(CONFIGURATION) == ({}, [])
