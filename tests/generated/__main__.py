"""Writes random modules as case folders: `python -m tests.generated FOLDER FIRST LAST`."""

import sys
from pathlib import Path

from .modules import random_module

folder, first, last = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
for seed in range(first, last + 1):
    files = random_module(seed)
    for name, text in (files | {"targets": "2\n" if "db/main.tf" in files else "1 2\n"}).items():
        path = folder / f"seed-{seed:04}" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
