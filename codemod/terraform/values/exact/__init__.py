"""The evaluator: gives the value that Terraform would give, or a symbol where it cannot be sure."""
