"""Modules as a rewrite would leave them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...hcl.parser import parse
from .module import Module, SourceFile


def rewritten(modules: Sequence[Module], texts: Mapping[SourceFile, str]) -> list[Module]:
    """Copies, in which each changed file is parsed anew. Raises `HclSyntaxError`."""
    files = {file: replace(file, document=parse(text), origin=None) for file, text in texts.items()}
    return with_files(modules, files)


def with_files(modules: Sequence[Module], files: Mapping[SourceFile, SourceFile]) -> list[Module]:
    copies = {
        module: replace(module, files=[files.get(file, file) for file in module.files])
        for module in modules
    }
    for copy in copies.values():
        copy.sources = {source: copies.get(each, each) for source, each in copy.sources.items()}
    return list(copies.values())
