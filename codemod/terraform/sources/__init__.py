"""Where in the source a value is written, and how a list is reordered there."""
