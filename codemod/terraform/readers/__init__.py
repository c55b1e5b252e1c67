"""The one analysis that finds reads, and rewrites them."""
