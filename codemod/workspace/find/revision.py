"""The files of a git commit, in a temporary folder."""

import os
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ...errors import UsageError
from .gitignore import ignored_below, repository_of

# Files that git ignores are in no commit, and both versions run with the same ones.
_LOCAL_FILES = (".tfvars", ".json", ".yaml", ".yml", ".csv", ".tf", ".hcl", ".toml")
_INSTALLED = (".terraform", "modules")


@contextmanager
def checked_out(revision: str, paths: Sequence[Path]) -> Iterator[tuple[Path, Path]]:
    """The top of the repository that holds the paths, and that of the copy. Raises UsageError."""
    tops = {repository_of(str(path)) for path in paths}
    found = tops.pop()
    if found is None or tops:
        raise UsageError("--base needs paths that are in one git repository")
    top = Path(found)
    commit = _git(
        top, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}"
    )
    if commit is None:
        raise UsageError(f"--base: git has no commit {revision!r}. A shallow clone must fetch it")
    with TemporaryDirectory(prefix="tf-migrate-") as scratch:
        copy = Path(scratch).resolve() / top.name
        index = {"GIT_INDEX_FILE": f"{copy}.index"}  # The repository's own stays as it is.
        for command in (["read-tree", commit], ["checkout-index", "--all", f"--prefix={copy}/"]):
            if _git(top, *command, **index) is None:
                raise UsageError(f"--base: git could not check out {revision!r}")
        copy.mkdir(exist_ok=True)
        _git(copy, "init", "--quiet", "--template=")
        _copy_ignored(top, copy)
        yield top, copy


def _copy_ignored(top: Path, copy: Path) -> None:
    for path in map(Path, ignored_below(str(top))):
        if path.name == _INSTALLED[0]:
            path = path / _INSTALLED[1]
        target = copy / path.relative_to(top)
        if os.path.lexists(target) or not target.resolve().is_relative_to(copy):
            continue
        if path.parts[-2:] == _INSTALLED and path.is_dir():
            shutil.copytree(path, target, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        elif path.name.endswith(_LOCAL_FILES) and path.is_file():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)


def _git(folder: Path, *arguments: str, **settings: str) -> str | None:
    """None if it fails."""
    # A git hook sets these for its own repository and index.
    environment = {
        k: v
        for k, v in os.environ.items()
        if k not in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    }
    environment |= {"GIT_LFS_SKIP_SMUDGE": "1", **settings}
    options = (
        "core.fsmonitor=false",
        "core.sparseCheckout=false",
        "core.splitIndex=false",
        f"core.hooksPath={os.devnull}",
    )
    command = ["git", *(word for option in options for word in ("-c", option)), *arguments]
    try:
        done = subprocess.run(
            command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True
        )
    except FileNotFoundError:
        raise UsageError("--base needs git, which is not on the PATH") from None
    return None if done.returncode else done.stdout.decode().strip()
