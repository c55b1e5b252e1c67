"""The folder in each root that holds its saved plans. They contain secrets."""

import os
import re
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

from .root import PRIVATE_FOLDER, Root


def private_folder(root: Root) -> Path:
    """Makes it, so that only the user can read it and git ignores it."""
    folder = root.folder / PRIVATE_FOLDER
    folder.mkdir(mode=0o700, exist_ok=True)
    folder.chmod(0o700)
    (folder / ".gitignore").write_text("*\n")
    return folder


def save_plan(root: Root, plan: bytes, *, is_safe: bool) -> str:
    """Returns its path from the root. That holds its digest, so it can name no other plan."""
    name = f"{_stem(root)}.{'safe' if is_safe else 'to-read'}-{sha256(plan).hexdigest()[:12]}"
    path = private_folder(root) / f"{name}.tfplan"
    with open(path, "wb", opener=lambda file, flags: os.open(file, flags, 0o600)) as file:
        file.write(plan)
    return f"{PRIVATE_FOLDER}/{path.name}"


def discard_plans(root: Root) -> None:
    """Those of earlier runs were made from other code, or from another Atlas."""
    pattern = re.compile(rf"{re.escape(_stem(root))}\.(safe|to-read)-\w+\.tfplan")
    for path in (root.folder / PRIVATE_FOLDER).glob("*.tfplan"):
        if pattern.fullmatch(path.name):
            path.unlink(missing_ok=True)


def _stem(root: Root) -> str:
    return quote(root.workspace, safe="") + (f"+{root.number}" if root.number else "")
