"""The provider's name, kept apart from the rules so that a search need not load them."""

# Nothing in a text without this word needs migrating on its own account.
NEEDLE = "mongodbatlas"
