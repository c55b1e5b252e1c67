"""Modules as a rewrite would leave them."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from ...hcl.syntax.document import Document
from .module import Module, SourceFile


def rewritten(modules: Sequence[Module], documents: Mapping[SourceFile, Document]) -> list[Module]:
    """Copies, in which each changed file has its new document."""
    files = {file: replace(file, document=new, origin=None) for file, new in documents.items()}
    copies = {
        module: replace(module, files=[files.get(file, file) for file in module.files])
        for module in modules
    }
    for copy in copies.values():
        copy.relink(copies)
    return list(copies.values())
