"""Migrate Terraform configuration for MongoDB Atlas. What is exported here is the public API."""

# Not imported from typing, which alone would slow the on-save filter by a fifth.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from .api import Options, Result, UsageError, rewrite

__all__ = ["Options", "Result", "UsageError", "rewrite"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import api

    return getattr(api, name)
