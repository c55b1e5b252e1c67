"""The ways in which two evaluated versions can differ, a file for each."""
