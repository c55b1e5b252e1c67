"""Finds the folders of a run, and reads their files as text."""
