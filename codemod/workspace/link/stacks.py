"""Finds the modules that a Terraform stack runs as components, and where it reads their outputs.

A stack's files are never edited.
"""

import os
from collections.abc import Iterable
from itertools import groupby

from ...hcl.syntax.nodes import Traversal, Variable
from ...terraform.config.literals import literal_string, step_key
from ...terraform.config.module import SourceFile, StackRead
from .. import files
from ..find.folders import Folder, TextFile
from .parsing import parse_file


def link_components(paths: Iterable[str], folders: Iterable[Folder]) -> None:
    """`paths` are those of the stacks' files. The files of one folder make one stack."""
    by_path = {folder.key: folder for folder in folders}
    for here, members in groupby(sorted(paths, key=os.path.split), os.path.dirname):
        texts = (TextFile(path, path, files.text_or_none(path) or "", None) for path in members)
        stack = [file for file in map(parse_file, texts) if isinstance(file, SourceFile)]
        reads: dict[str, list[StackRead]] = {}
        for file in stack:
            for component, read in _reads(file):
                reads.setdefault(component, []).append(read)
        for block in (b for file in stack for b in file.document.body.blocks("component")):
            argument = block.body.attribute("source")
            source = argument and literal_string(argument.value)
            folder = by_path.get(os.path.realpath(os.path.join(here, source))) if source else None
            if folder and block.labels:
                own = reads.get(block.labels[0].value, [])
                folder.stack_reads = [*(folder.stack_reads or ()), *own]


def _reads(file: SourceFile) -> Iterable[tuple[str, StackRead]]:
    for node in file.document.body.walk():
        match node:
            case Traversal(base=Variable(name="component"), steps=[name, *rest]):
                # One step more picks an instance, if the component has a `for_each`.
                keys = tuple(key for key in map(step_key, rest[:2]) if isinstance(key, str))
                yield str(step_key(name)), StackRead(keys, file.locate(node))
