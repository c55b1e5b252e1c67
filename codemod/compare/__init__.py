"""Evaluates two versions of a configuration, and says whether they ask Atlas for the same.

Nothing here imports a rule, so the comparison cannot share a rule's mistake.
"""
