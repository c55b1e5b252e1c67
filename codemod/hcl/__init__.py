"""HCL's native syntax as a lossless tree. Knows no Terraform."""
