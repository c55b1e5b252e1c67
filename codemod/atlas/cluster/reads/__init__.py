"""What reads a cluster, and how it is read after the migration."""
