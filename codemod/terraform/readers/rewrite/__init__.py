"""Changes what reads a converted resource."""
