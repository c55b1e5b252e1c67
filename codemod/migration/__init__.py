"""Puts the Atlas rules and the comparison on the engine."""

from .pipeline import run
from .settings import Settings
from .steps import rewrite, rewrite_on_save

__all__ = ["Settings", "rewrite", "rewrite_on_save", "run"]
