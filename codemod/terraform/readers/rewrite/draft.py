"""One attempt at rewriting a group of modules."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping

from ....findings import Finding, Location
from ....hcl.edit.code import Code
from ....hcl.edit.edits import Editor
from ....hcl.syntax.nodes import Attribute, Node
from ...blocks.members import Member, overridden
from ...blocks.read_members import MemberReader
from ...config.declarations import Declaration, Declarations, Definition
from ...config.module import SourceFile
from ...config.refusal import FROZEN_FILE
from ...config.scope import Scope
from ...values.evaluate import Evaluator
from ..flow.traces import Traces
from ..flow.views import View
from .sites import Restored, Sites


class Conversion(ABC):
    """The change to one resource or data source. It is made with all its readers, or not at all."""

    rule: str
    summary: str  # What was done, for the report.
    is_needed = True  # Otherwise the target reads the declaration as it is.
    view: View | None = None  # How its readers must change.
    dropped: Collection[Attribute] = ()  # Arguments that its edit deletes, whatever they read.
    # For an output that takes the new shape: the expressions whose value it holds as it is, and
    # what to write for each one that rebuilds an old shape.
    plain_values: Collection[Node] = ()
    unbuilt: Mapping[Node, tuple[Code, Traces]] = {}

    def __init__(self, declaration: Declaration) -> None:
        self.declaration = declaration
        self.new_type, self.new_name = declaration.type, declaration.name

    @property
    def rules(self) -> tuple[str, ...]:
        """Those whose work it does. It is made only if all of them run."""
        return (self.rule,)

    @property
    def is_renamed(self) -> bool:
        return (self.new_type, self.new_name) != (self.declaration.type, self.declaration.name)

    def is_old_in(self, module: Declarations) -> bool:
        """Whether the outputs of a module have given this in its old shape until now."""
        return True

    @abstractmethod
    def edit(self, draft: "Draft") -> None:
        """Edit the blocks of the declaration itself, or raise `Refusal`."""


class Draft:
    def __init__(
        self,
        conversions: Mapping[Declaration, Conversion],
        evaluator: Evaluator,
        restored: Restored | None = None,
    ) -> None:
        self.conversions, self.evaluator, self.sites = conversions, evaluator, Sites(restored or {})
        self.editors: dict[SourceFile, Editor] = {}
        self.refusals: dict[Declaration, list[Finding]] = {}
        self.withdrawn: dict[Declaration, list[Finding]] = {}
        self.findings: dict[Declaration, list[Finding]] = {}
        self.changed: set[Declaration] = set()
        self.settled_arguments: set[Location] = set()  # Old arguments that have been dealt with.
        self.plain_values = {node for each in conversions.values() for node in each.plain_values}
        self.unbuilt = {n: new for each in conversions.values() for n, new in each.unbuilt.items()}
        self.rid_of_locals: set[Declarations] = set()  # Of those that only a rebuild needed.
        self.shortened: dict[Node, Code] = {}  # Each new read, by `View.shortened`.
        self.readers: dict[Definition, MemberReader] = {}
        for declaration in conversions:
            for found in declaration.definitions:
                scope = Scope(declaration.module, found.file, declaration)
                editor = self.editor(found.file)
                self.readers[found] = MemberReader(found.block.body, scope, editor, evaluator)

    def layers(
        self, declaration: Declaration, *as_blocks: str
    ) -> Iterator[tuple[Definition, list[Member], list[Member]]]:
        """Each block of a declaration, with its own members, and all that apply up to there."""
        in_force: list[Member] = []
        for definition in declaration.definitions:
            own = self.readers[definition].members(*as_blocks)
            in_force = overridden(in_force, own) if definition.file.is_override else own
            yield definition, own, in_force

    def editor(self, file: SourceFile) -> Editor:
        if file not in self.editors:
            self.editors[file] = Editor(file.document, wraps=file.origin is None)
        return self.editors[file]

    def edit(self, cause: Declaration, file: SourceFile, where: Location) -> Editor:
        """The editor of a file that a conversion has to change."""
        self.changed.add(cause)
        if file.frozen:
            message = f"{cause.address} needs an edit in {file.path.name}, which {file.frozen}"
            self.refuse(cause, FROZEN_FILE.at(where, message))
        return self.editor(file)

    def refuse(self, cause: Declaration, finding: Finding) -> None:
        _add(self.refusals.setdefault(cause, []), finding)

    def withdraw(self, cause: Declaration, findings: Iterable[Finding] = ()) -> None:
        """Drop a conversion that turns out not to be called for, with whatever it has found."""
        self.withdrawn[cause] = list(findings)

    def report(self, cause: Declaration, finding: Finding) -> None:
        _add(self.findings.setdefault(cause, []), finding)

    def texts(self) -> dict[SourceFile, str]:
        results = ((file, editor.result()) for file, editor in self.editors.items())
        return {file: text for file, text in results if text != file.document.text}

    def spent_comments(self) -> set[str]:
        return {comment.text for editor in self.editors.values() for comment in editor.discarded}


def _add(findings: list[Finding], finding: Finding) -> None:
    """Unless the same message is there already for the same line."""
    here = finding.location
    alike = (each for each in findings if each.message == finding.message)
    if not any(
        (each.location.path, each.location.line) == (here.path, here.line) for each in alike
    ):
        findings.append(finding)
