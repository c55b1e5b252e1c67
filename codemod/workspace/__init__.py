"""Finds, reads and writes modules on disk."""
