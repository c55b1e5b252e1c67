"""Made-up values for what the code does not show."""
