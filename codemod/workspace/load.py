"""Parses folders into groups of joined modules."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..findings import Finding, Location
from ..hcl.document import Document
from ..hcl.errors import HclSyntaxError
from ..hcl.nodes import Attribute, Template, Text
from ..terraform.config.module import Module, SourceFile
from . import files
from .findings import OUTSIDE_PATHS, SYNTAX_ERROR
from .folders import Folder, TextFile, is_wanted, join
from .scope import EXCLUDED, LEAVES_PATHS, GivenPaths
from .survey import source_key, survey

# Room for rules to recurse through the deepest tree that the parser accepts.
_RECURSION_LIMIT = 10_000


@dataclass
class Loaded:
    groups: list[list[Module]] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)


def load_groups(
    paths: Sequence[Path],
    needles: Sequence[str],
    *,
    exclude: Sequence[str] = (),
    search: bool = True,
) -> Loaded:
    """The groups under the paths in which some file mentions one of the needles.

    Without `search`, only the given modules and those that they call are loaded.
    A group with a file that cannot be read or parsed is left out, with a fatal finding.
    Raises UsageError for a path that is missing, or is neither a folder nor a Terraform file.
    """
    batches, findings = survey(GivenPaths(paths, lambda folder: exclude, search=search), needles)
    loaded = Loaded(findings=findings)
    for batch in batches:
        part = load_batch(batch)
        loaded.groups += part.groups
        loaded.findings += part.findings
    loaded.findings = list(dict.fromkeys(loaded.findings))
    return loaded


def load_batch(batch: list[Folder], advance: Callable[[int], None] | None = None) -> Loaded:
    """`advance` is told the size of each folder once it is parsed."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    parsed = {}
    for folder in batch:
        parsed[folder.path] = _ParsedFolder(folder)
        if advance:
            advance(folder.size)
    loaded = Loaded()
    for group in join(batch, lambda folder: [call.folder for call in parsed[folder.path].calls]):
        members = [parsed[folder.path] for folder in group]
        if not is_wanted(group):
            loaded.findings += [p for m in members if m.folder.is_named for p in m.problems]
        elif problems := [problem for member in members for problem in member.problems]:
            loaded.findings += problems
        else:
            for member in members:
                loaded.findings += member.connect(parsed)
                member.read_evidence()
            loaded.groups.append([member.module for member in members])
    return loaded


@dataclass
class _Call:
    source: str
    folder: str
    location: Location
    is_test: bool


class _ParsedFolder:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.module = Module(Path(folder.path))
        self.calls: list[_Call] = []
        self.problems = [folder.interruption] if folder.interruption else []
        for file in folder.files:
            problem = file.problem or self._parse(file)
            # Excluding a broken file is a way past it, unless it plainly has a part to play.
            if problem and (file.frozen != EXCLUDED or file.mentions_needle):
                self.problems.append(problem)
                self._guess_calls(file)

    def _parse(self, file: TextFile) -> Finding | None:
        from ..hcl.parser import parse

        path = Path(file.path)
        if file.path.endswith(files.JSON_SUFFIXES):
            self.module.json_files[path] = file.text
            self._guess_calls(file)
            return None
        try:
            parsed = SourceFile(path, parse(file.text), file.frozen)
        except HclSyntaxError as error:
            location = Location(path, error.line, error.column, error.line, error.column + 1)
            return SYNTAX_ERROR.at(location, error.cause, error.source_line)
        self.module.files.append(parsed)
        for attribute, source in _module_sources(parsed):
            if called := self.folder.sources.get(source_key(source)):
                self.calls.append(_Call(source, called, parsed.locate(attribute), parsed.is_test))
        return None

    def _guess_calls(self, file: TextFile) -> None:
        """For a file that has no tree."""
        for source, called in self.folder.sources.items():
            if f'"{source}"' in file.text:
                self.calls.append(_Call(source, called, Location(Path(file.path)), False))

    def connect(self, parsed: Mapping[str, "_ParsedFolder"]) -> list[Finding]:
        """Points the module at those it calls. Returns where it leaves the given paths."""
        exits = []
        for call in self.calls:
            if called := parsed.get(call.folder):
                self.module.sources[call.source] = called.module
                called.module.is_called |= not call.is_test
                if called.folder.is_outside:
                    message = f"the module in {call.source} was read, but cannot be changed"
                    exits.append(OUTSIDE_PATHS.at(call.location, message))
        for file in self.folder.files:
            if file.frozen == LEAVES_PATHS:
                message = f"this link to {file.target} was read, but cannot be changed"
                exits.append(OUTSIDE_PATHS.at(Location(Path(file.path)), message))
        return [] if self.folder.is_outside else exits

    def read_evidence(self) -> None:
        """The lock file and the variable files only inform, so a bad one stops nothing."""
        folder = self.module.folder
        lock = files.read_text(str(folder / files.LOCK_FILE))
        self.module.lock_file = lock if isinstance(lock, str) else None
        self.module.is_published = files.looks_published(folder)
        for path in files.variable_files(folder):
            if isinstance(text := files.read_text(str(path)), str):
                self.module.variable_files.append(text)
            if isinstance(text, str) and (document := _variable_document(path, text)):
                self.module.tfvars.append(SourceFile(path, document))
            else:
                self.module.unknown_tfvars.append(path)


def _variable_document(path: Path, text: str) -> Document | None:
    import json

    from ..hcl.parser import parse

    try:
        if path.suffix == ".json":  # A JSON value is also HCL.
            values = json.loads(text.removeprefix("\ufeff")).items()
            text = "".join(f"{name} = {json.dumps(value)}\n" for name, value in values)
        return parse(text)
    except (HclSyntaxError, ValueError, AttributeError):
        return None  # It may be a template that a script fills in.


def _module_sources(file: SourceFile) -> Iterator[tuple[Attribute, str]]:
    body = file.document.body
    for parent in [run.body for run in body.blocks("run")] if file.is_test else [body]:
        for block in parent.blocks("module"):
            match block.body.attribute("source"):
                case Attribute(value=Template(parts=[Text(value=source)])) as attribute:
                    yield attribute, source
