"""Follows a resource's value through expressions, locals, modules and remote state."""
