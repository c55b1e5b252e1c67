"""Migrate Terraform configuration for MongoDB Atlas."""
