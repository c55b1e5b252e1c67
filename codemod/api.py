"""The public API, loaded on first use."""

from os import PathLike
from pathlib import Path

from msgspec.structs import asdict

from . import migration
from .errors import UsageError
from .options import Options
from .result import Result

__all__ = ["Options", "Result", "UsageError", "rewrite"]


def rewrite(
    *paths: str | PathLike[str], options: Options | None = None, write: bool = False
) -> Result:
    """Migrates the modules under the paths: in memory, or on disk with `write`.

    Each module follows its .tf-migrate.toml, unless `options` take its place. What it excludes
    stays excluded. A problem in a file is a finding in the result. A missing path or a faulty
    setting raises UsageError.
    """
    if "" in paths:
        raise UsageError("a path is empty")
    settings = migration.Settings(**(asdict(options) if options else {}))
    return migration.rewrite([Path(path) for path in paths or ["."]], settings, write=write)
