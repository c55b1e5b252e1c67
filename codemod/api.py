"""The public API, loaded on first use."""

from os import PathLike
from pathlib import Path

from . import engine
from .errors import UsageError
from .options import Options
from .result import Result

__all__ = ["Options", "Result", "UsageError", "rewrite"]


def rewrite(
    *paths: str | PathLike[str], options: Options | None = None, write: bool = False
) -> Result:
    """Migrates the modules under the paths: in memory, or on disk with `write`.

    Without `options`, each module follows its .tf-migrate.toml. A problem in a file is a finding
    in the result. A missing path or a faulty setting raises UsageError.
    """
    run = engine.rewrite_in_place if write else engine.rewrite
    return run([Path(path) for path in paths], options or engine.Settings())
