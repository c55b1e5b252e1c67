"""Applies the verbs of a rule to one resource or data source."""

from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from ....findings import Location
from ....hcl.edit.code import Code
from ....hcl.edit.edits import Editor
from ....hcl.syntax.nodes import Attribute, Block, Body, Item
from ...blocks.ignore_changes import Path, ignored_paths, rewrite_ignored
from ...config.declarations import Declaration, Definition
from ...config.scope import contents, field_name
from ..flow.views import Leaving, Listed, Read, Record, same
from .draft import Conversion, Draft
from .renames import relabel


class Setting(Struct, frozen=True):
    """An argument or block that a verb's subject names, where it is written."""

    draft: Draft
    declaration: Declaration
    definition: Definition
    body: Body
    item: Item

    @property
    def location(self) -> Location:
        return self.definition.file.locate(self.item)

    def editor(self) -> Editor:
        """Also records that the setting has been dealt with, so that no other rule reports it."""
        self.draft.settled_arguments.add(self.location)
        return self.draft.edit(self.declaration, self.definition.file, self.location)


class Verb(Struct, dict=True):
    subject: str
    outcome: str  # For the report, after the address.
    edit: Callable[[Setting], None] | None = None
    read: Read | None = None
    ignored_as: Path | None = None  # What replaces its name in ignore_changes. Empty drops it.
    new_type: str | None = None
    added: Code | None = None  # The argument, for a resource that lacks it.
    gives: str | None = None  # The argument or block that its edit writes.

    def __post_init__(self) -> None:
        words = self.subject.split(".")
        length = 2 if words[0] == "data" else 1
        self.type, self.path = ".".join(words[:length]), tuple(words[length:])


class VerbConversion(Conversion):
    def __init__(
        self,
        declaration: Declaration,
        verbs: Sequence[Verb],
        free_name: Callable[[Declaration, str], str],
    ) -> None:
        super().__init__(declaration)
        self.verbs = verbs
        self.given: set[str] = set()  # The arguments and blocks that the edit has added.
        reads = {verb.path: verb.read for verb in verbs if verb.read}
        self.view = _view(reads) if reads else None
        for new_type in (verb.new_type for verb in verbs if verb.new_type):
            self.new_type, self.new_name = new_type, free_name(declaration, new_type)
        written = [(verb, item) for verb in verbs for _, _, item in self._written(verb)]
        self.dropped = [i for v, i in written if v.ignored_as == () and isinstance(i, Attribute)]
        # Otherwise only its readers could need a change, and most have none that do.
        self.is_needed = self.is_renamed or any(verb.edit for verb, _ in written)

    def edit(self, draft: Draft) -> None:
        used = [verb for verb in self.verbs if self._apply(verb, draft)]
        for definition in self.declaration.definitions:
            body = definition.block.body
            if any(self.ignored(path) != [path] for path in ignored_paths(body)):
                editor = draft.edit(self.declaration, definition.file, definition.location)
                rewrite_ignored(editor, body, lambda path, _: self.ignored(path))
        if self.is_renamed:
            relabel(draft, self)
        outcomes = " and ".join(verb.outcome for verb in used)
        self.summary = f"{self.declaration.address} {outcomes or 'is referred to by its new names'}"

    def ignored(self, path: Path) -> list[Path]:
        """What a path in ignore_changes becomes."""
        names = tuple(step for step in path if isinstance(step, str))
        result: list[str | int] = []
        depth = 0
        renames = {verb.path: verb.ignored_as for verb in self.verbs}
        for position, step in enumerate(path):
            depth += isinstance(step, str)
            new = renames.get(names[:depth]) if isinstance(step, str) else None
            if new == ():
                return []
            result += [step] if new is None else new[:1] if position == len(path) - 1 else new
        return [tuple(result)]

    def _apply(self, verb: Verb, draft: Draft) -> bool:
        """Whether it changed the declaration itself."""
        settings = [Setting(draft, self.declaration, *place) for place in self._written(verb)]
        if verb.added and not settings:
            self._add(verb.added, draft)
            self.given.add(verb.path[0])
            return True
        for setting in settings:
            if verb.edit:
                verb.edit(setting)
        is_used = bool(verb.edit) and any(s.location in draft.settled_arguments for s in settings)
        if is_used and verb.gives and len(verb.path) == 1:
            self.given.add(verb.gives)
        return is_used or bool(verb.new_type)

    def _written(self, verb: Verb) -> Iterator[tuple[Definition, Body, Item]]:
        for definition in self.declaration.definitions:
            for body, item in items_at(definition.block.body, verb.path):
                yield definition, body, item

    def _add(self, argument: Code, draft: Draft) -> None:
        first = self.declaration.definitions[0]
        editor, body = draft.edit(self.declaration, first.file, first.location), first.block.body
        if arguments := [each for each in body.attributes() if each.name != "depends_on"]:
            editor.insert_after(body, arguments[-1], argument)
        else:
            editor.append(body, argument)


def items_at(body: Body, path: Sequence[str]) -> Iterator[tuple[Body, Item]]:
    """Each argument or block at a path, with the body that holds it."""
    for item in body.items:
        if path and field_name(item) == path[0]:
            if len(path) == 1:
                yield body, item
            for content in contents(item) if isinstance(item, Block) else ():
                yield from items_at(content.body, path[1:])


def _view(reads: dict[tuple[str, ...], Read]) -> Record:
    own = {path[0]: read for path, read in reads.items() if len(path) == 1}
    for block in {path[0] for path in reads if len(path) > 1}:
        inner = {path[1:]: read for path, read in reads.items() if path[0] == block and path[1:]}
        own[block] = same(block, Listed(_view(inner)))
    return Record(own, None, Leaving.PASS)
