"""HCL's JSON syntax, read as native text and written back in place."""
