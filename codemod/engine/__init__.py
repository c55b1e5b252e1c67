"""The one pipeline from paths to checked changes. It knows no provider."""
