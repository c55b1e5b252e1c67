"""A small stand-in for the Atlas Admin API. It shares no code with the product."""
