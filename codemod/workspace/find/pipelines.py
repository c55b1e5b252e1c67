"""The files that tell a CI service, Atlantis or Spacelift how to run Terraform."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from .. import files
from .gitignore import top_of

_PATTERNS = (
    ".github/workflows/*.y*ml",
    ".github/actions/*/action.y*ml",
    ".gitlab-ci.yml",
    ".gitlab/ci/*.y*ml",
    ".circleci/config.yml",
    ".spacelift/config.yml",
    "atlantis.y*ml",
    "azure-pipelines*.y*ml",
    "bitbucket-pipelines.yml",
    "buildspec*.y*ml",
    "cloudbuild*.y*ml",
)


class Pipelines:
    """Each checkout is searched once."""

    def __init__(self, given: Sequence[Path]) -> None:
        self._top_of = cache(partial(top_of, given=given))
        self._found: dict[Path, tuple[tuple[Path, str], ...]] = {}

    def of(self, folder: Path) -> tuple[tuple[Path, str], ...]:
        """The path and text of each, in the checkout that holds a folder."""
        top = self._top_of(folder)
        if top not in self._found:
            paths = sorted(_pipeline_files(top))
            self._found[top] = tuple((path, files.rough_text(str(path))) for path in paths)
        return self._found[top]


def _pipeline_files(top: Path) -> Iterator[Path]:
    names = []
    with suppress(OSError):
        names = os.listdir(top)
    for pattern in _PATTERNS:
        # Each glob compiles a pattern, and most checkouts use one service or none.
        start = pattern.partition("*")[0].partition("/")[0]
        if any(name.startswith(start) for name in names):
            yield from top.glob(pattern)
