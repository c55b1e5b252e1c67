"""A block's contents as data, so that rules can rearrange them and write them in either syntax."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ...findings import Location
from ...hcl.edit.code import Code
from ...hcl.edit.comments import Comments, in_place_of
from ...hcl.edit.loops import LoopVariables
from ...hcl.syntax.nodes import Comment, Item
from ..config.module import SourceFile
from ..config.scope import Scope
from ..values.terms import Term


class Origin(Struct, frozen=True):
    file: SourceFile
    start: int
    end: int
    item: Item | None = None  # None for a member of an object expression.
    scope: Scope | None = None
    switch: Code | None = None  # The test that turns its resource on.

    @property
    def location(self) -> Location:
        return self.file.locate_span(self.start, self.end)


class Field(Struct, frozen=True):
    """An argument."""

    name: str
    term: Term
    origin: Origin
    comments: Comments = Comments()
    spaced: bool = False  # A blank line comes before it.


class Loop(Struct, frozen=True):
    variables: LoopVariables
    collection: Term
    comments: Comments = Comments()
    iterator: str | None = None  # The name that a dynamic block chose for itself.
    is_lone_object: bool = False  # The collection is `object[*]`.
    descending_by: Code | None = None  # Text made of each element, which decides their order.
    is_ordered: bool = False  # The elements are already in the order that is wanted.
    is_filled: bool = False  # The collection spells out at least one element.

    @property
    def may_be_empty(self) -> bool:
        return self.collection.known.may_be_empty and not self.is_filled


class Nested(Struct, frozen=True):
    """A block, which loops may repeat (outermost first) and a condition may leave out."""

    name: str
    members: Sequence["Member"]
    origin: Origin
    comments: Comments = Comments()
    spaced: bool = False
    opening: tuple[Comment, ...] = ()
    loops: tuple[Loop, ...] = ()
    condition: Code | None = None
    is_composed: bool = False  # A rule made it of arguments, so it has no layout of its author's.
    fallback_note: str = ""  # Marks a last block that applies only if the others yield none.

    def field(self, name: str) -> Field | None:
        return find_field(self.members, name)

    def term(self, name: str) -> Term | None:
        return find_term(self.members, name)

    def blocks(self, name: str) -> list["Nested"]:
        return find_blocks(self.members, name)

    def changed(self, change: Callable[["Member"], "Member"]) -> "Nested":
        return replace(self, members=[change(member) for member in self.members])

    def roles(self, variables: LoopVariables) -> set[str]:
        """Which of a loop's variables the block uses."""
        return {role for term in terms_in(self.members) for role in term.code.roles(variables)}

    @property
    def repetitions(self) -> int | None:
        """How many blocks this stands for, if the configuration settles that."""
        total = 1
        for loop in self.loops:
            if loop.collection.known.length is None:
                return None
            total *= loop.collection.known.length
        return total if self.condition is None else None


class Remark(Struct, frozen=True):
    """Comments on their own. With none, it only holds the place of something dropped."""

    comments: Comments
    spaced: bool = False
    name: str = ""


Member = Field | Nested | Remark


def find_field(members: Iterable[Member], name: str) -> Field | None:
    """An argument set to a literal null counts as absent."""
    for member in members:
        if member.name == name and isinstance(member, Field) and not member.term.is_null:
            return member
    return None


def find_term(members: Iterable[Member], name: str) -> Term | None:
    found = find_field(members, name)
    return found.term if found else None


def find_blocks(members: Iterable[Member], name: str) -> list[Nested]:
    return [member for member in members if member.name == name and isinstance(member, Nested)]


def overridden(base: Sequence[Member], override: Sequence[Member]) -> list[Member]:
    """In an override, an argument replaces its namesake, and a block all those of its type."""
    names = {member.name for member in override}
    return [*(member for member in base if member.name not in names), *override]


def terms_in(members: Iterable[Member]) -> Iterator[Term]:
    for member in members:
        if isinstance(member, Field):
            yield member.term
        elif isinstance(member, Nested):
            yield from (loop.collection for loop in member.loops)
            yield from terms_in(member.members)


def code_in(members: Iterable[Member]) -> Iterator[Code]:
    """The values and the conditions."""
    for member in members:
        if isinstance(member, Field):
            yield member.term.code
        elif isinstance(member, Nested):
            yield from filter(None, [member.condition, *code_in(member.members)])


def with_code(block: Nested, change: Callable[[Code], Code]) -> Nested:
    """Spells the values, the collections and the conditions another way."""

    def term(old: Term) -> Term:
        return replace(old, code=change(old.code), choice=None)

    def member(old: Member) -> Member:
        if isinstance(old, Field):
            return replace(old, term=term(old.term))
        return with_code(old, change) if isinstance(old, Nested) else old

    loops = tuple(replace(loop, collection=term(loop.collection)) for loop in block.loops)
    condition = block.condition and change(block.condition)
    return replace(block.changed(member), loops=loops, condition=condition)


def dropped(member: Member) -> Remark:
    """What is left of a member that goes: its comments."""
    if isinstance(member, Remark):
        return member
    document = member.origin.file.document
    end = member.origin.item.end if member.origin.item else member.origin.end
    comments = {*member.comments.all, *document.comments_between(member.origin.start, end)}
    kept = sorted(comments, key=lambda comment: comment.start)
    if kept and isinstance(member, Field):
        kept.append(in_place_of(document, member.origin.start, end))
    return Remark(Comments(tuple(kept)), member.spaced)


def with_term(field: Field, term: Term) -> Field | Remark:
    """The field with another value. If that turns out to be null, the field goes."""
    return dropped(field) if term.is_null and not field.term.is_null else replace(field, term=term)


def uncommented(member: Member) -> Member:
    """For a second copy, since a comment need only be said once."""
    if not isinstance(member, Nested):
        return replace(member, comments=Comments())
    loops = tuple(replace(loop, comments=Comments()) for loop in member.loops)
    return replace(member.changed(uncommented), comments=Comments(), opening=(), loops=loops)
