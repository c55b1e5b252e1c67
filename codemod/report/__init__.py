"""One result, printed in each output format."""

from importlib import import_module

from ..result import Result
from .framing import Framing, RootRow, RootTable, rewrite_framing

__all__ = ["Framing", "RootRow", "RootTable", "render", "rewrite_framing"]


def render(result: Result, format: str, framing: Framing) -> str:
    """The whole report. Each format is the module of its name, imported only when chosen."""
    report: str = import_module(f".{format}", __name__).render(result, framing)
    return report
