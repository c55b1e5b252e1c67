module "ledger" {
  source = "./ledger"
  count  = 2

  project_id = var.project_id
  name       = "ledger-${count.index}"
  shards     = count.index + 1
}

output "addresses" {
  value = module.ledger[*].connection_strings[0].standard_srv
}
