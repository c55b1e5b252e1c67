"""What the provider sends for a cluster, and what it reads back, from its source."""
