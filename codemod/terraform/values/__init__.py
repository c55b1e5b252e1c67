"""What is known of a value before Terraform runs, and conditions on it."""
