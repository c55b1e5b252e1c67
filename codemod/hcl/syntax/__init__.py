"""From text to a tree that keeps every byte."""
