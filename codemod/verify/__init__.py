"""Explains a plan, and says whether it is safe to apply."""
