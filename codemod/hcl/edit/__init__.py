"""New code, and the edits that put it into a text."""
