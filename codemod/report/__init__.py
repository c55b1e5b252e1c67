"""One result, printed in each output format."""
