"""mongodbatlas_cluster."""
