"""Finds the workspaces of a root from the data files that are named after them.

    settings = yamldecode(file("${path.module}/envs/${terraform.workspace}.yaml"))

This code fails in any workspace that has no file.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from ...hcl.syntax.tokens import IN_NAME
from ...terraform.config.module import Module
from ...terraform.values.exact.errors import Inexact, NoValue
from ...terraform.values.exact.files import Files

_WORKSPACE = "${terraform.workspace}"
_READ = (
    rf'(?m)^[ \t]*{IN_NAME}+ *= *\w+decode\(\s*file\(\s*"(?:\$\{{path\.(module|root)\}}/)?'
    rf'([^"$]*){re.escape(_WORKSPACE)}([^"$]*\.\w+)"'
)


def workspaces_with_files(root: Module, files: Files) -> tuple[str, ...]:
    """Those that have every such file."""
    found = list(_by_read(root, files))
    return tuple(sorted(set.intersection(*found))) if found else ()


def _by_read(root: Module, files: Files) -> Iterator[set[str]]:
    for module in root.code():
        texts = [file.document.text for file in module.files]
        reads = (read for text in texts if _WORKSPACE in text for read in re.findall(_READ, text))
        for base, before, after in reads:
            folder, prefix = os.path.split(before)
            folder = os.path.join((module if base == "module" else root).folder, folder)
            pattern = rf"{re.escape(prefix)}([\w-]+){re.escape(after)}"
            with suppress(Inexact, NoValue):
                names = files.listing(folder, after.count("/"))
                fitting = filter(None, (re.fullmatch(pattern, name) for name in names))
                # A file that the code names outright, such as common.yaml, belongs to them all.
                yield {each[1] for each in fitting if not any(f'{each[0]}"' in t for t in texts)}
