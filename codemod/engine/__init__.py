"""Runs the rules over the modules on disk, and checks what they produce."""

from .run import rewrite, rewrite_in_place
from .settings import Settings

__all__ = ["Settings", "rewrite", "rewrite_in_place"]
