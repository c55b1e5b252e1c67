"""What HCL means to Terraform. Knows no Atlas."""
