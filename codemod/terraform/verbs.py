"""The edits that most rules are made of. Each carries its readers, mocks and ignore_changes along.

A verb's subject is a type and a path in it: "some_type.block.argument", or "data.some_type.name".
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..findings import Kind, Severity
from ..hcl import code
from ..hcl.edits import Editor
from ..hcl.nodes import Attribute, Block, Body, Item
from .blocks.body_edits import BodyEditor
from .blocks.ignore_changes import Path, ignored_paths, rewrite_ignored
from .blocks.members import find_blocks
from .blocks.shapes import Shape, check
from .blocks.write_attributes import AttributeWriter
from .config.declarations import Declaration, Definition
from .config.literals import is_identifier
from .config.refusal import INVALID_INPUT, Refusal
from .config.scope import Scope, contents, field_name
from .readers.draft import Conversion, Draft
from .readers.views import Caveat, Leaving, Listed, Read, Reading, Record, View, noted, same

NAME_TAKEN = Kind(
    "name-taken",
    Severity.NOTE,
    "The name was in use for the new type, so another was chosen.",
    "Rename it if you like, together with its `moved` or `import` block, before the first apply.",
)


class Setting(NamedTuple):
    """An argument or block that a verb's subject names, where it is written."""

    draft: Draft
    declaration: Declaration
    definition: Definition
    body: Body
    item: Item

    def editor(self) -> Editor:
        where = self.definition.file.locate(self.item)
        self.draft.settled_arguments.add(where)
        return self.draft.edit(self.declaration, self.definition.file, where)


@dataclass
class Verb:
    subject: str
    outcome: str  # For the report, after the address.
    edit: Callable[[Setting], None] | None = None
    read: Read | None = None
    ignored_as: tuple[str, ...] | None = None  # What replaces its name in ignore_changes.
    new_type: str | None = None

    def __post_init__(self) -> None:
        words = self.subject.split(".")
        length = 2 if words[0] == "data" else 1
        self.type, self.path = ".".join(words[:length]), tuple(words[length:])


def rename_argument(subject: str, new: str) -> Verb:
    """`old = 1` becomes `new = 1`, and `x.old` becomes `x.new`. It also renames a block."""

    def edit(setting: Setting) -> None:
        item, editor = setting.item, setting.editor()
        if any(field_name(other) == new for other in setting.body.items):
            message = f"both {field_name(item)} and {new} are set"
            raise Refusal(INVALID_INPUT.at(setting.definition.file.locate(item), message))
        if not isinstance(item, Block) or item.name != "dynamic":
            return editor.rename(item, new)
        editor.relabel(item.labels[0], new)
        if not item.body.attribute("iterator") and (loop := item.body.attribute("for_each")):
            editor.insert_after(item.body, loop, code.join(f"iterator = {field_name(item)}"))

    verb = rename_read(subject, new)
    verb.edit = edit
    return verb


def rename_read(
    subject: str, new: str, *, caveat: Caveat | None = None, view: View | None = None
) -> Verb:
    """`x.old` becomes `x.new`. A `caveat` is said at each read, and a `view` follows the value."""

    def read(value: code.Code) -> Reading:
        return Reading(noted(value.attr(new), caveat) if caveat else value.attr(new), view)

    return Verb(subject, f"has {new} for {_name(subject)}", read=read, ignored_as=(new,))


def drop_argument(subject: str, *, only_if: bool | None = None) -> Verb:
    """Removes `old = ...`, or with `only_if` just an argument that is known to have that value."""

    def edit(setting: Setting) -> None:
        item = setting.item
        scope = Scope(setting.declaration.module, setting.definition.file, setting.declaration)
        known = isinstance(item, Attribute) and setting.draft.evaluator.known(item.value, scope)
        if only_if is None or (known and known.truth is only_if):
            setting.editor().remove_item(setting.body, item)

    return Verb(subject, f"no longer sets {_name(subject)}", edit, ignored_as=())


def block_to_attribute(subject: str, *arguments: str) -> Verb:
    """`name { a = 1 }`, at the top of a resource, becomes `name = { a = 1 }`."""
    name, shape = _name(subject), Shape("single", frozenset(arguments))

    def edit(setting: Setting) -> None:
        members = setting.draft.readers[setting.definition].members()
        written = [member for member in members if member.name == name]
        if blocks := find_blocks(written, name):
            check(written, Shape("single", blocks={name: shape}), setting.declaration.type)
            assignment = AttributeWriter().assignment(blocks, shape)
            BodyEditor(setting.editor(), setting.body).replace(blocks, assignment)

    return Verb(subject, f"has {name} as an attribute", edit)


def retype(subject: str, new_type: str) -> Verb:
    """For a data source. A resource also needs its state handed over, which this does not do."""
    return Verb(subject, f"is now a {new_type}", new_type=new_type)


class VerbConversion(Conversion):
    """All the verbs that concern one resource or data source."""

    def __init__(
        self,
        declaration: Declaration,
        verbs: Sequence[Verb],
        free_name: Callable[[Declaration, str], str],
    ) -> None:
        super().__init__(declaration)
        self._verbs = verbs
        self.summary = f"{declaration.address} {' and '.join(verb.outcome for verb in verbs)}"
        reads = {verb.path: verb.read for verb in verbs if verb.read}
        self.view = _view(reads) if reads else None
        for new_type in (verb.new_type for verb in verbs if verb.new_type):
            self.new_type, self.new_name = new_type, free_name(declaration, new_type)

    def edit(self, draft: Draft) -> None:
        for definition in self.declaration.definitions:
            body = definition.block.body
            for verb in self._verbs:
                for holder, item in items_at(body, verb.path):
                    if verb.edit:
                        verb.edit(Setting(draft, self.declaration, definition, holder, item))
            if any(self._ignored(path) != [path] for path in ignored_paths(body)):
                editor = draft.edit(self.declaration, definition.file, definition.location)
                rewrite_ignored(editor, body, lambda path, _: self._ignored(path))
        if self.is_renamed:
            relabel(draft, self)

    def _ignored(self, path: Path) -> list[Path]:
        names = [(at, step) for at, step in enumerate(path) if isinstance(step, str)]
        steps = list(path)
        for verb in self._verbs:
            start = names[: len(verb.path)]
            if verb.ignored_as is not None and tuple(name for _, name in start) == verb.path:
                if not verb.ignored_as:
                    return []
                steps[start[-1][0]] = verb.ignored_as[0]
        return [tuple(steps)]


def relabel(draft: Draft, conversion: Conversion) -> None:
    """Give each block of a declaration its new type and name."""
    declaration, name = conversion.declaration, conversion.new_name
    if not is_identifier(declaration.name):
        raise Refusal(INVALID_INPUT.at(declaration.location, "the name is not an identifier"))
    for definition in declaration.definitions:
        editor = draft.edit(declaration, definition.file, definition.location)
        editor.relabel(definition.block.labels[0], conversion.new_type)
        editor.relabel(definition.block.labels[1], name)
    if name != declaration.name:
        message = f"{conversion.new_type}.{declaration.name} is taken, so this is {name}"
        draft.report(declaration, NAME_TAKEN.at(declaration.location, message))


def items_at(body: Body, path: Sequence[str]) -> Iterator[tuple[Body, Item]]:
    """Each argument or block at a path, with the body that holds it."""
    for item in body.items:
        if path and field_name(item) == path[0]:
            if len(path) == 1:
                yield body, item
            for content in contents(item) if isinstance(item, Block) else ():
                yield from items_at(content.body, path[1:])


def _name(subject: str) -> str:
    return subject.rpartition(".")[2]


def _view(reads: dict[tuple[str, ...], Read]) -> Record:
    own = {path[0]: read for path, read in reads.items() if len(path) == 1}
    for block in {path[0] for path in reads if len(path) > 1}:
        inner = {path[1:]: read for path, read in reads.items() if path[0] == block and path[1:]}
        own[block] = same(block, Listed(_view(inner)))
    return Record(own, None, Leaving.PASS)
