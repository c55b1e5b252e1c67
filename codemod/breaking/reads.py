"""Finds what reads each field, by following the values with views that only take notes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..findings import Location
from ..hcl.code import Code, join
from ..hcl.edits import Editor
from ..hcl.nodes import Attribute, Call, Expression, For, ForDirective, Traversal
from ..terraform.blocks.ignore_changes import Path, rewrite_ignored
from ..terraform.config.declarations import Declarations
from ..terraform.config.module import SourceFile
from ..terraform.readers.draft import Conversion, Draft
from ..terraform.readers.rewriter import Readers
from ..terraform.readers.views import Listed, Mapper, Reading, View, each, noted
from ..terraform.values.evaluate import Evaluator
from .access import Access, along
from .diff import Pair
from .targets import Target

_FUNCTIONS = {
    **dict.fromkeys(("distinct", "length", "one", "tolist", "toset"), Access.LOOP),
    **dict.fromkeys(("concat", "element", "slice"), Access.POSITION),
}


@dataclass(frozen=True)
class Read:
    target: Target
    pair: Pair
    access: Access
    location: Location
    is_ignored_path: bool = False


def find_reads(modules: Sequence[Declarations], targets: Sequence[Target]) -> list[Read]:
    draft = Draft({target.declaration: _Watching(target) for target in targets}, Evaluator())
    Readers(draft, {}).rewrite(modules)
    files = {file.path: file for module in modules for file in module.source.files}
    notes = [note for notes in draft.notes.values() for note in notes]
    read_in = {where.path for where, _ in notes}
    meant = {(at, seen): to for path in read_in for at, seen, to in _surroundings(files[path])}
    reads = [
        Read(note.target, note.pair, meant.get((where, note.access), note.access), where)
        for where, note in notes
        if isinstance(note, _Note)
    ]
    for target in targets:
        reads += _ignored_paths(target)
    return list(dict.fromkeys(reads))


def _surroundings(file: SourceFile) -> Iterator[tuple[Location, Access, Access]]:
    """Where the code around a read makes it another access than its own steps show."""
    for node in file.document.body.walk():
        match node:
            # A loop with a key may as well be over the attributes of one object.
            case For(key_name=None) | ForDirective(key_name=None):
                yield file.locate(node.collection), Access.WHOLE, Access.LOOP
            case Attribute(name="for_each"):
                yield file.locate(node.value), Access.WHOLE, Access.LOOP
            case Call(name=name) if name in _FUNCTIONS:
                for argument in node.arguments:
                    yield file.locate(argument), Access.WHOLE, _FUNCTIONS[name]
            case Traversal(base=Call(name="tolist")):
                yield file.locate(node), Access.POSITION, Access.LOOP


def _ignored_paths(target: Target) -> list[Read]:
    reads: list[Read] = []
    for definition in target.declaration.definitions:

        def take_note(
            path: Path, node: Expression, file: SourceFile = definition.file
        ) -> list[Path]:
            for _, pair, access in along(target.pair, path):
                reads.append(Read(target, pair, access, file.locate(node), is_ignored_path=True))
            return [path]

        rewrite_ignored(Editor(definition.file.document), definition.block.body, take_note)
    return reads


@dataclass(frozen=True)
class _Note:
    target: Target
    pair: Pair
    access: Access


class _Watching(Conversion):
    def __init__(self, target: Target) -> None:
        super().__init__(target.declaration)
        self.view = _Object(target, target.pair)

    def edit(self, draft: Draft) -> None:
        """Only the readers are of interest, and their edits are thrown away."""


class _Object(View):
    """A resource, or one of the objects in a field."""

    def __init__(self, target: Target, pair: Pair) -> None:
        self.target, self.pair = target, pair

    def attribute(self, value: Code, name: str) -> Reading:
        if name not in self.pair.members:
            return Reading(value.attr(name))
        field = _Field(self.target, self.pair.members[name])
        # Notes are collected from code that has changed, so this has a space more.
        return Reading(field.note(join(value.attr(name), " "), Access.MENTION), field)

    def item(self, value: Code, key: Code, position: int | None) -> Reading:
        return Reading(value.index(key), self if position is not None else None)

    def mapped(self, value: Code, read: Mapper) -> Code:
        return each(value, self, read, lone=True)


class _Field(View):
    """A field's value, which may be read as either version would have it."""

    def __init__(self, target: Target, pair: Pair) -> None:
        self._element = _Object(target, pair)
        self._collections = pair.old.collections if pair.old else ()

    def note(self, value: Code, access: Access) -> Code:
        return noted(value, _Note(self._element.target, self._element.pair, access))

    def attribute(self, value: Code, name: str) -> Reading:
        value = self.note(value, Access.NAME)
        if self._collections[:1] == ("map",):
            return Reading(value.attr(name), self._element)
        return self._element.attribute(value, name)

    def item(self, value: Code, key: Code, position: int | None) -> Reading:
        return Reading(self.note(value, Access.POSITION).index(key), self._element)

    def mapped(self, value: Code, read: Mapper) -> Code:
        return self._element.mapped(self.note(value, Access.SPLAT), read)

    def carried(self, value: Code) -> Reading:
        view = Listed(self._element) if self._collections else self._element
        return Reading(self.note(value, Access.WHOLE), view)
