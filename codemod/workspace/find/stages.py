"""What `rewrite --only` leaves in a checkout until the last root has followed."""

import os
from pathlib import Path

from .folders import Folder

COPY_RECORD = ".tf-migrate-copy.json"
OVERRIDE_FILE = "zz_tf_migrate_override.tf"  # Of several overrides, Terraform takes the last.


def is_copy(folder: str | Path) -> bool:
    return os.path.exists(os.path.join(folder, COPY_RECORD))


def has_override(folder: Folder) -> bool:
    return any(file.path.endswith(OVERRIDE_FILE) for file in folder.files)


def is_staged(folder: Folder) -> bool:
    return has_override(folder) or is_copy(folder.path)
