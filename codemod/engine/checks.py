"""What must hold before an outcome is written or shown."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from ..findings import Finding, Location, Severity
from ..hcl.syntax.document import Document
from ..hcl.syntax.errors import HclSyntaxError
from ..hcl.syntax.nodes import Block, For, ForDirective, GetAttr, Item, Node, Traversal, Variable
from ..hcl.syntax.reparse import reparse
from ..result import Result
from ..terraform.config.module import Module, Outcome, SourceFile
from ..terraform.config.rewritten import rewritten
from .file_changes import file_changes
from .findings import INTERNAL_ERROR

Fault = tuple[Location, str]
# A command's own check of the modules before and after its outcome.
Check = Callable[[list[Module], list[Module], Outcome], Iterable[Fault]]

# These arguments name where something used to be.
_HISTORY = {"moved": ("from", "to"), "removed": ("from",)}


def accept(modules: list[Module], outcome: Outcome, check: Check | None = None) -> Result:
    """The outcome as a result that is safe to write, or else a result that says why it is not."""
    if fault := next(_faults(modules, outcome, check), None):
        return Result(findings=[INTERNAL_ERROR.at(*fault)])

    files = file_changes(modules, outcome.texts)
    if isinstance(files, Finding):
        errors = [found for found in outcome.findings if found.severity is Severity.ERROR]
        return Result(findings=[files, *errors])
    # A module with .tofu files is in the group twice, once as each program reads it.
    changes = list(dict.fromkeys(outcome.changes))
    clusters, comparisons = dict.fromkeys(outcome.clusters), dict.fromkeys(outcome.comparisons)
    return Result(files, changes, outcome.findings, list(clusters), list(comparisons))


def documents_of(outcome: Outcome) -> dict[SourceFile, Document]:
    """Those of the files that change. Raises HclSyntaxError."""
    changed = (file for file, text in outcome.texts.items() if text != file.document.text)
    return {file: _document(file, outcome) for file in changed}


def _document(file: SourceFile, outcome: Outcome) -> Document:
    if file not in outcome.documents or outcome.documents[file].text != outcome.texts[file]:
        outcome.documents[file] = reparse(file.document, outcome.texts[file])
    return outcome.documents[file]


def _faults(modules: list[Module], outcome: Outcome, check: Check | None) -> Iterator[Fault]:
    """Each check relies on those before it, so only the first fault counts."""
    documents = {}
    for file, text in outcome.texts.items():
        if text == file.document.text:
            continue
        if file.frozen:
            yield Location(file.path), f"the rewrite changes a file that {file.frozen}"
        try:
            documents[file] = _document(file, outcome)
        except HclSyntaxError as error:
            message = f"line {error.line} of the rewritten file does not parse: {error.cause}"
            yield Location(file.path), message
        yield from _lost_comments(file, documents[file], outcome.spent_comments)
    for module, retired in outcome.retired.items():
        types = {name.split(".")[-2] for name in retired}
        for file in module.files:
            for address in _addresses(documents.get(file, file.document), types):
                if address in retired:
                    yield Location(file.path), f"the rewrite leaves a reference to {address}"
    if check and documents:
        yield from check(modules, rewritten(modules, documents), outcome)


def _lost_comments(file: SourceFile, after: Document, spent: set[str]) -> Iterator[Fault]:
    kept = Counter(comment.text for comment in after.comments)
    for comment in file.document.comments:
        kept[comment.text] -= 1
        if kept[comment.text] < 0 and comment.text not in spent:
            yield file.locate(comment), "the rewrite loses this comment"


def _addresses(document: Document, types: set[str]) -> Iterator[str]:
    """Every reference to one of these resource types, and perhaps others."""
    for item in _readers(document, types):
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


def _readers(document: Document, types: set[str]) -> Iterator[Node]:
    def naming(items: Iterable[Item]) -> Iterator[Item]:
        return (item for item in items if any(name in document.source(item) for name in types))

    for item in naming(document.body.items):
        if not isinstance(item, Block):
            yield item
        # A test run with a module of its own reads that module's addresses.
        elif item.name != "run" or not item.body.blocks("module"):
            history = _HISTORY.get(item.name, ())
            yield from (inner for inner in naming(item.body.items) if inner.name not in history)
