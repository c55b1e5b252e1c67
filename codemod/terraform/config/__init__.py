"""Modules, declarations, scopes, addresses, versions and suppressions."""
