"""Parses folders into modules, and joins them by calls, files, units and states."""
