"""The edits that most rules are made of. Each carries its readers, mocks and ignore_changes along.

A verb's subject is a type and a path in it: "some_type.block.argument", or "data.some_type.name".
"""

from msgspec.structs import replace

from ..hcl.edit import code
from ..hcl.edit.code import Code
from ..hcl.syntax.nodes import Attribute, Block
from .blocks.body_edits import BodyEditor
from .blocks.members import find_blocks
from .blocks.shapes import Shape, check
from .blocks.write_attributes import AttributeWriter
from .blocks.write_blocks import write_blocks
from .config.refusal import INVALID_INPUT, Refusal
from .config.scope import Scope, field_name
from .readers.flow.views import Caveat, Reading, View, noted
from .readers.rewrite.verb_conversion import Setting, Verb


def rename_argument(subject: str, new: str) -> Verb:
    """`old = 1` becomes `new = 1`, and `x.old` becomes `x.new`. It also renames a block."""

    def edit(setting: Setting) -> None:
        item, editor = setting.item, setting.editor()
        _require_free(setting, new)
        if not isinstance(item, Block) or item.name != "dynamic":
            return editor.rename(item, new)
        editor.relabel(item.labels[0], new)
        if not item.body.attribute("iterator") and (loop := item.body.attribute("for_each")):
            editor.insert_after(item.body, loop, code.join(f"iterator = {field_name(item)}"))

    return replace(rename_read(subject, new), edit=edit)


def rename_read(
    subject: str, new: str, *, caveat: Caveat | None = None, view: View | None = None
) -> Verb:
    """`x.old` becomes `x.new`. A `caveat` is said at each read, and a `view` follows the value."""

    def read(value: Code) -> Reading:
        return Reading(noted(value.attr(new), caveat) if caveat else value.attr(new), view)

    return Verb(subject, f"has {new} for {_name(subject)}", read=read, ignored_as=(new,), gives=new)


def drop_argument(subject: str, *, only_if: bool | str | None = None) -> Verb:
    """Removes `old = ...`, or with `only_if` just an argument that is known to have that value."""

    def edit(setting: Setting) -> None:
        item = setting.item
        if only_if is not None:
            scope = Scope(setting.declaration.module, setting.definition.file, setting.declaration)
            known = isinstance(item, Attribute) and setting.draft.evaluator.known(item.value, scope)
            if not known or only_if != (known.string if isinstance(only_if, str) else known.truth):
                return
        setting.editor().remove_item(setting.body, item)

    ignored_as = () if only_if is None else None
    return Verb(subject, f"no longer sets {_name(subject)}", edit, ignored_as=ignored_as)


def add_argument(subject: str, value: str) -> Verb:
    """Adds `name = "value"` at the top of a resource that lacks it."""
    argument = code.join(_name(subject), " = ", code.string(value))
    return Verb(subject, f"sets {_name(subject)}", added=argument)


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


def map_to_block(subject: str, new: str) -> Verb:
    """`old = { a = 1 }` becomes `new { a = 1 }`, and `x.old["a"]` becomes `x.new[0]["a"]`.

    A map that is not written out is left, as its keys are not known.
    """
    name = _name(subject)

    def edit(setting: Setting) -> None:
        members = setting.draft.readers[setting.definition].members(name)
        blocks = find_blocks(members, name)
        if isinstance(setting.item, Attribute) and blocks:
            if new != name:
                _require_free(setting, new)
            renamed = [replace(block, name=new) for block in blocks]
            BodyEditor(setting.editor(), setting.body).replace(blocks, write_blocks(renamed))

    def read(value: Code) -> Reading:
        return Reading(value.attr(new).index(0))

    outcome = f"has the block {new} for {name}"
    if new == name:  # Nothing tells a read of the map from one of the block.
        return Verb(subject, outcome, edit)
    return Verb(subject, outcome, edit, read, ignored_as=(new, 0))


def retype(subject: str, new_type: str) -> Verb:
    """`data "old" "x"` becomes `data "new" "x"`. A resource also needs its state handed over."""
    return Verb(subject, f"is now of type {new_type}", new_type=new_type)


def _name(subject: str) -> str:
    return subject.rpartition(".")[2]


def _require_free(setting: Setting, new: str) -> None:
    if any(field_name(other) == new for other in setting.body.items):
        message = f"both {field_name(setting.item)} and {new} are set: remove the first"
        raise Refusal(INVALID_INPUT.at(setting.location, message))
