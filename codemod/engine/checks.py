"""What must hold before an outcome is written or shown."""

from collections import Counter
from collections.abc import Iterator

from ..findings import Finding, Location, Severity
from ..hcl.document import Document
from ..hcl.errors import HclSyntaxError
from ..hcl.nodes import Block, For, ForDirective, GetAttr, Node, Traversal, Variable
from ..hcl.parser import parse
from ..result import Result
from ..terraform.config.module import Module, Outcome, SourceFile
from .file_changes import file_changes
from .findings import INTERNAL_ERROR

# These arguments name where something used to be.
_HISTORY = {"moved": ("from", "to"), "removed": ("from",)}


def accept(modules: list[Module], outcome: Outcome) -> Result:
    """The outcome as a result that is safe to write, or else a result that says why it is not."""
    if fault := _first_fault(modules, outcome):
        return Result(findings=[fault])

    files = file_changes(modules, outcome.texts)
    if isinstance(files, Finding):
        errors = [found for found in outcome.findings if found.severity is Severity.ERROR]
        return Result(findings=[files, *errors])
    # A module with .tofu files is in the group twice, once as each program reads it.
    changes = list(dict.fromkeys(outcome.changes))
    return Result(files, changes, outcome.findings, list(dict.fromkeys(outcome.clusters)))


def _first_fault(modules: list[Module], outcome: Outcome) -> Finding | None:
    for module in modules:
        retired = outcome.retired.get(module, set())
        for file in (*module.files, *module.tfvars):
            if fault := _file_fault(file, outcome.texts.get(file, file.document.text), retired):
                return fault
    return None


def _file_fault(file: SourceFile, text: str, retired: set[str]) -> Finding | None:
    whole_file = Location(file.path)
    document = file.document
    if text != document.text:
        if file.frozen:
            return INTERNAL_ERROR.at(whole_file, f"the rewrite changes a file that {file.frozen}")
        try:
            document = parse(text)
        except HclSyntaxError as error:
            message = f"line {error.line} of the rewritten file does not parse: {error.cause}"
            return INTERNAL_ERROR.at(whole_file, message)
        kept = Counter(comment.text for comment in document.comments)
        for comment in file.document.comments:
            kept[comment.text] -= 1
            if kept[comment.text] < 0:
                return INTERNAL_ERROR.at(file.locate(comment), "the rewrite loses this comment")
    if retired:
        for address in _addresses(document, {name.split(".")[-2] for name in retired}):
            if address in retired:
                return INTERNAL_ERROR.at(whole_file, f"the rewrite leaves a reference to {address}")
    return None


def _addresses(document: Document, types: set[str]) -> Iterator[str]:
    """Every reference to one of these resource types, and perhaps others."""
    for item in _readers(document):
        source = document.source(item)
        if not any(name in source for name in types):
            continue
        loops = [node for node in item.walk() if isinstance(node, For | ForDirective)]
        for node in item.walk():
            if isinstance(node, Traversal) and isinstance(node.base, Variable):
                if any(_binds(loop, node.base) for loop in loops):
                    continue
                names = [node.base.name]
                for step in node.steps[:2]:
                    names.append(step.name if isinstance(step, GetAttr) else "")
                address = ".".join(names if names[0] in ("data", "resource") else names[:2])
                yield address.removeprefix("resource.")


def _binds(loop: For | ForDirective, variable: Variable) -> bool:
    is_named = variable.name in (loop.key_name, loop.value_name)
    return is_named and loop.collection.end <= variable.start < loop.end


def _readers(document: Document) -> Iterator[Node]:
    for item in document.body.items:
        if not isinstance(item, Block):
            yield item
        # A test run with a module of its own reads that module's addresses.
        elif item.name != "run" or not item.body.blocks("module"):
            history = _HISTORY.get(item.name, ())
            yield from (inner for inner in item.body.items if inner.name not in history)
