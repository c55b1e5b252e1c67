"""Runs the modules of one version, as far as its clusters and their readers need."""
