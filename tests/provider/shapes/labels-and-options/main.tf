resource "mongodbatlas_cluster" "tuned" {
  project_id                     = var.project_id
  name                           = "tuned"
  mongo_db_major_version         = 7.0
  cloud_backup                   = true
  pit_enabled                    = true
  termination_protection_enabled = true
  provider_name                  = "AWS"
  provider_region_name           = "EU_WEST_1"
  provider_instance_size_name    = "M10"
  provider_encrypt_ebs_volume    = true

  advanced_configuration {
    fail_index_key_too_long            = false
    javascript_enabled                 = false
    oplog_min_retention_hours          = 24
    transaction_lifetime_limit_seconds = 30
    tls_cipher_config_mode             = "CUSTOM"
    custom_openssl_cipher_config_tls12 = ["TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384"]
  }

  bi_connector_config {
    enabled         = true
    read_preference = "analytics"
  }

  labels {
    key   = "owner"
    value = "platform"
  }

  tags {
    key   = "stage"
    value = "live"
  }

  tags {
    key   = "app.example/name"
    value = "shop"
  }
}

output "tags" {
  value = mongodbatlas_cluster.tuned.tags
}

output "label_keys" {
  value = mongodbatlas_cluster.tuned.labels[*].key
}

output "bi_connector" {
  value = mongodbatlas_cluster.tuned.bi_connector_config
}
