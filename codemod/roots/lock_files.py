"""Lets `init` move the Atlas provider alone, where `init -upgrade` would move every provider."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from ..needle import NEEDLE
from ..terraform.dumps.providers import lock_entry
from ..workspace.files import LOCK_FILE


class _Saved(Struct):
    text: bytes | None  # None if there is no file.
    link: str | None


def read_lock(folder: Path) -> bytes:
    return _save(folder / LOCK_FILE).text or b""


def atlas_version(lock: bytes) -> str | None:
    entry = lock_entry(os.fsdecode(lock), NEEDLE)
    return entry.version if entry else None


@contextmanager
def atlas_unlocked(folder: Path) -> Iterator[None]:
    """Takes the provider's entry out, and puts it back if the work fails."""
    saved = {path: _save(path) for path in _locks(folder)}
    try:
        for path, each in saved.items():
            _put(path, _Saved(each.text and _without_atlas(each.text), None))
        yield
    except BaseException:
        _restore(saved)
        raise


@contextmanager
def locks_kept(folders: Iterable[Path]) -> Iterator[None]:
    """Whatever the work does to their lock files is undone, as is making one."""
    saved = {folder / LOCK_FILE: _save(folder / LOCK_FILE) for folder in folders}
    try:
        yield
    finally:
        _restore(saved)


def _without_atlas(lock: bytes) -> bytes:
    text = os.fsdecode(lock)
    while entry := lock_entry(text, NEEDLE):
        text = text[: entry.start] + text[entry.end :]
    return os.fsencode(text)


def _locks(folder: Path) -> list[Path]:
    """Terragrunt works on a copy, which is the only one if the unit keeps none."""
    found = [folder / LOCK_FILE]
    for parent, folders, names in os.walk(folder / ".terragrunt-cache"):
        folders[:] = [name for name in folders if not name.startswith((".terraform", ".git"))]
        if LOCK_FILE in names:
            found.append(Path(parent, LOCK_FILE))
    return found


def _save(path: Path) -> _Saved:
    link = os.readlink(path) if path.is_symlink() else None
    return _Saved(path.read_bytes() if path.exists() else None, link)


def _restore(saved: dict[Path, _Saved]) -> None:
    for path, before in saved.items():
        _put(path, before)


def _put(path: Path, wanted: _Saved) -> None:
    """Like Terraform, it replaces a link, and never writes to a file that other roots share."""
    if _save(path) == wanted:
        return
    staged = path.with_name(f"{path.name}.tf-migrate-new")
    if wanted.link is not None:
        staged.symlink_to(wanted.link)
    elif wanted.text is not None:
        staged.write_bytes(wanted.text)
    else:
        path.unlink()
        return
    staged.replace(path)
