"""Turns the blocks of one resource into the attributes that the new schema asks for."""

from collections.abc import Collection, Sequence
from typing import Literal

from msgspec.structs import replace

from ..hcl.syntax.nodes import Block, Body, Expression
from ..terraform.blocks.body_edits import BodyEditor
from ..terraform.blocks.ignore_changes import Path, rewrite_ignored
from ..terraform.blocks.members import Field, Member, Nested, find_blocks
from ..terraform.blocks.shapes import Shape, check
from ..terraform.blocks.write_attributes import AttributeWriter
from ..terraform.config.declarations import Definition
from ..terraform.config.refusal import Refusal
from ..terraform.config.scope import contents, iterator_name
from ..terraform.readers.rewrite.draft import Conversion, Draft
from ..terraform.values.terms import literal
from .diff import Pair
from .findings import BLOCKS_NOT_FIXED
from .judge import leaves_blocks
from .reshaping import Settled, becomes_map_of_values, translate_ignored, view_of
from .targets import Target


class BlocksToAttributes(Conversion):
    rule = "blocks-to-attributes"

    def __init__(
        self, target: Target, blocks: Sequence[Pair], left_out: Collection[Pair], settled: Settled
    ) -> None:
        super().__init__(target.declaration)
        self.target = target
        self.view = view_of(target.pair, left_out, settled)
        outermost = dict.fromkeys(pair.field_path for pair in blocks if pair.parent not in blocks)
        done = f"{', '.join(outermost)} written as attributes" if blocks else "readers updated"
        self.summary = f"{target.address}: {done}"

    def edit(self, draft: Draft) -> None:
        for definition in self.declaration.definitions:
            members = draft.readers[definition].members()
            self._convert(draft, definition, definition.block.body, members, self.target.pair, ())
            self._follow_in_ignore_changes(draft, definition)

    def _convert(
        self,
        draft: Draft,
        definition: Definition,
        body: Body,
        members: Sequence[Member],
        pair: Pair,
        iterators: tuple[str, ...],
    ) -> None:
        """`iterators` are those of the dynamic blocks around this body, which stay."""
        for name, member in pair.members.items():
            blocks = find_blocks(members, name)
            if blocks and leaves_blocks(member):
                shape = _shape(member, blocks)
                check(blocks, Shape("single", blocks={name: shape}), self.target.pair.path[0])
                prepared = [_prepared(block, member, iterators) for block in blocks]
                editor = draft.edit(self.declaration, definition.file, blocks[0].origin.location)
                BodyEditor(editor, body).replace(
                    blocks, AttributeWriter().assignment(prepared, shape)
                )
                continue
            for block in blocks:
                item = block.origin.item
                assert isinstance(item, Block)
                inner = (*iterators, iterator_name(item)) if block.loops else iterators
                self._convert(
                    draft, definition, contents(item)[0].body, block.members, member, inner
                )

    def _follow_in_ignore_changes(self, draft: Draft, definition: Definition) -> None:
        def translate(path: Path, node: Expression) -> list[Path]:
            paths = translate_ignored(self.target.pair, path)
            if paths != [path]:
                draft.edit(self.declaration, definition.file, definition.file.locate(node))
            return paths

        rewrite_ignored(draft.editor(definition.file), definition.block.body, translate)


def _shape(pair: Pair, blocks: Sequence[Nested]) -> Shape:
    """What these blocks may hold, and what they become."""
    if becomes_map_of_values(pair):
        return Shape("pairs", frozenset(("key", "value")), required=("key",))
    old, new = pair.old, pair.new
    if not (old and new and new.settable):
        raise _refusal(pair, blocks[0], "can no longer be set")
    form = _FORMS.get(new.collections)
    if form is None or new.element != "object" or "map" in old.collections:
        raise _refusal(
            pair, blocks[0], f"is now {new.type}, and the schemas do not show how to fill it"
        )
    inside = [member for block in blocks for member in block.members]
    for member in inside:
        known = pair.members.get(member.name)
        if isinstance(member, Field) and known and not known.new:
            raise _refusal(known, member, "was removed, and in an object Terraform would ignore it")
    shapes = {
        name: _shape(member, nested)
        for name, member in pair.members.items()
        if (nested := find_blocks(inside, name))
    }
    return Shape(form, frozenset(new.members), shapes)


_FORMS: dict[tuple[str, ...], Literal["single", "list"]] = {
    (): "single",
    ("list",): "list",
    ("set",): "list",
}


def _refusal(pair: Pair, member: Field | Nested, reason: str) -> Refusal:
    message = f"`{pair.field_path}` {reason}"
    return Refusal(BLOCKS_NOT_FIXED.at(member.origin.location, message))


def _prepared(block: Nested, pair: Pair, iterators: Collection[str]) -> Nested:
    """With loop variables that hide no iterator, and a null for each member that needs one."""
    for loop in block.loops:
        while loop.variables.value_name in iterators:
            loop.variables.value_name += "_item"
    members: list[Member] = [
        (
            _prepared(member, pair.members[member.name], iterators)
            if isinstance(member, Nested)
            else member
        )
        for member in block.members
    ]
    written = {member.name for member in members}
    for name, member in pair.members.items():
        if member.new and member.new.required and member.new.is_typed_only and name not in written:
            members.append(Field(name, literal(None), block.origin))
    return replace(block, members=members)
