"""Root modules and Terragrunt units, and the only code that starts Terraform."""
