"""Bodies as data, to read, rearrange and write."""
