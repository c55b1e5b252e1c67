"""The JSON that Terraform prints: plans, states and schemas."""
