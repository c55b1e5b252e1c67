"""What the two cluster resources share."""
