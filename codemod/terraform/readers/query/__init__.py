"""Lists what reads a resource."""
