"""Judges each entry of one plan."""
