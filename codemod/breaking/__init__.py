"""Breaking changes between two schemas of any provider."""
