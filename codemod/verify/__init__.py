"""Judges a plan: whether it is safe to apply, and otherwise why not and what to edit."""
