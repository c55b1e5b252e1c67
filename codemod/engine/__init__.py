"""The one pipeline from paths to checked changes, and the step that `rewrite` gives it."""

from .migration import rewrite, rewrite_on_save
from .pipeline import run
from .settings import Settings

__all__ = ["Settings", "rewrite", "rewrite_on_save", "run"]
