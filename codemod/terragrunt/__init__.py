"""Resolves Terragrunt's configuration without running any of it."""
