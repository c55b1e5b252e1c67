"""The rules for the MongoDB Atlas provider. No I/O."""
