"""Kept apart from the rules, so that it can be looked for without loading them."""

# Nothing in a text without this word needs migrating on its own account.
NEEDLE = "mongodbatlas"
