"""Writes a result whole, or not at all."""
