"""mongodbatlas_advanced_cluster, as provider 1.x takes it."""
