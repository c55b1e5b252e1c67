"""One folder as a module: its parsed files, and its calls."""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ...findings import Location
from ...hcl.syntax.nodes import Attribute, Block
from ...terraform.config.frozen import Reason
from ...terraform.config.literals import literal_string
from ...terraform.config.module import COMPUTED_SOURCE, Backend, Module, RemoteCall, SourceFile
from .. import files
from ..find.folders import Folder, TextFile
from ..find.sources import is_local, names_needle, source_key
from ..findings import OUTSIDE_PATHS
from .parsing import is_always_needed, next_needed, parse_file


class LocalCall(NamedTuple):
    name: str
    source: str
    folder: str
    location: Location
    is_test: bool


class ParsedFolder:
    def __init__(self, folder: Folder, texts: Sequence[TextFile], *others: Folder) -> None:
        """`texts` are the files that count, and `others` the units that add some of them."""
        self.folder, self._all = folder, (folder, *others)
        self.module = Module(Path(folder.path), is_scanned=folder.is_scanned)
        self.module.is_remote = any(file.frozen is Reason.INSTALLED for file in folder.files)
        self.module.read_text = partial(_text_in, folder.path)
        self.module.find_backend = partial(_backend_of, folder)
        self.calls: list[LocalCall] = []
        self.problems = [folder.interruption] if folder.interruption else []
        self._sources = {s: path for each in self._all for s, path in each.sources.items()}
        self._texts = texts
        self._unparsed = list(texts)
        self._parse([file for file in texts if is_always_needed(file)])

    def parse_needed(self, *, everything: bool) -> None:
        needles = self.folder.needles
        self._parse(self._unparsed if everything else [])
        while needed := next_needed(self.module.files, self._unparsed, needles):
            self._parse(needed)
        self.module.unparsed = [file.text for file in self._unparsed]
        self.module.files.sort(key=lambda file: (file.is_test, file.path.name))

    def _parse(self, texts: list[TextFile]) -> None:
        chosen = set(map(id, texts))
        self._unparsed = [file for file in self._unparsed if id(file) not in chosen]
        for file in texts:
            parsed = parse_file(file)
            if isinstance(parsed, SourceFile):
                self.module.files.append(parsed)
                for block, source, location in _module_blocks(parsed):
                    if called := self._sources.get(source_key(source)):
                        name = block.labels[0].value if block.labels else ""
                        self.calls.append(LocalCall(name, source, called, location, parsed.is_test))
                continue
            self.module.is_readable = False
            # Excluding a broken file is a way past it, unless it plainly has a part to play.
            if file.frozen is not Reason.EXCLUDED or file.mentions_needle:
                self.problems.append(parsed)
            for source, called in self._sources.items():
                if file.problem or f'"{source}"' in file.text:
                    self.calls.append(LocalCall("", source, called, parsed.location, False))

    def connect(self, modules: Mapping[str, "ParsedFolder"]) -> None:
        """Points the module at those it calls."""
        exits = []
        for call in self.calls:
            if called := modules.get(call.folder):
                self.module.sources[call.source] = called.module
                called.module.is_called |= not call.is_test
                if called.folder.is_outside:
                    message = f"the module in {call.source} was read, but cannot be changed"
                    exits.append(OUTSIDE_PATHS.at(call.location, message))
        for text in self._texts:
            if text.frozen is Reason.LEAVES_PATHS:
                message = f"this link to {text.target} was read, but cannot be changed"
                exits.append(OUTSIDE_PATHS.at(Location(Path(text.path)), message))
        for file in self.module.files:
            for block, source, location in _module_blocks(file) if not file.is_test else ():
                if not is_local(source) and source not in self._sources and block.labels:
                    remote = RemoteCall(block.labels[0].value, source, location, False)
                    self._add_remote(remote, block, file, modules)
        self.module.exits = [] if self.folder.is_outside or self.module.is_bystander else exits

    def _add_remote(
        self,
        call: RemoteCall,
        block: Block,
        file: SourceFile,
        modules: Mapping[str, "ParsedFolder"],
    ) -> None:
        from ..find.remote import is_current, is_for_other_provider

        version = block.body.attribute("version")
        wanted = call.source, literal_string(version.value) if version else None
        copies = [c for c in self.folder.installed.get(call.name, ()) if is_current(c, *wanted)]
        if copies and (installed := modules.get(copies[0].folder or "")):
            call.installed = self.module.sources[call.source] = installed.module
            installed.module.is_called = True
        elif copies:
            return
        paths = (each.remote_sources.get(call.source) for each in self._all)
        if checkout := modules.get(next(filter(None, paths), "")):
            call.checkout = checkout.module
            checkout.module.is_published = True
        providers = block.body.attribute("providers")
        words = f"{call.name} {call.source} {file.document.source(providers) if providers else ''}"
        call.names_provider = bool(copies or checkout) or names_needle(words, self.folder.needles)
        if call.names_provider or not is_for_other_provider(call.source):
            self.module.remote_calls.append(call)


def _module_blocks(file: SourceFile) -> Iterator[tuple[Block, str, Location]]:
    """Each with its source, and the place of that."""
    body = file.document.body
    for parent in [run.body for run in body.blocks("run")] if file.is_test else [body]:
        for block in parent.blocks("module"):
            attribute = block.body.attribute("source")
            if attribute:
                # OpenTofu lets it be computed, and it is then as unknown as a remote one.
                source = literal_string(attribute.value) or _computed(file, attribute)
                yield block, source, file.locate(attribute)


def _computed(file: SourceFile, source: Attribute) -> str:
    return f"{COMPUTED_SOURCE}{file.document.source(source.value)}"


def _text_in(folder: str, name: str) -> str | None:
    return files.text_or_none(os.path.join(folder, name))


def _backend_of(folder: Folder) -> Backend:
    from .backends import Backends

    return Backends(folder).own()
