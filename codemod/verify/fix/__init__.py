"""The edits that end a difference, and the checks that they suit everything they reach."""
