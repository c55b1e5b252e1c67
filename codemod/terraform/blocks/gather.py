"""Turns several blocks of one type into one loop, so that what is added to them is written once.

rule { port = 80 }                       for rule in concat(
dynamic "rule" {                           [{ port = 80 }],
  for_each = var.ports                     [for rule in var.ports : { port = rule }],
  content { port = rule.value }          ) : { port = rule.port }
}
"""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from ...hcl.edit.code import Code
from ...hcl.edit.loops import LoopVariables
from ..values.known import Known, either
from ..values.terms import Term
from .members import Field, Loop, Member, Nested


def completed(block: Nested, terms: Mapping[str, Term]) -> Nested:
    """The block with exactly these arguments, so that its object has the type of the others."""
    missing = dict(terms)

    def member(old: Member) -> Member:
        return replace(old, term=missing.pop(old.name)) if isinstance(old, Field) else old

    kept = [member(old) for old in block.members if old.name in terms or not isinstance(old, Field)]
    added = [Field(name, term, block.origin) for name, term in missing.items()]
    return replace(block, members=[*kept, *added])


def looping_over(listed: Code, blocks: Sequence[Nested], each: str, known: Known) -> Nested:
    """One block for each object of `listed`, which are the completed `blocks`."""
    loop, first = LoopVariables(each), blocks[0]
    fields = []
    for name in (member.name for member in first.members if isinstance(member, Field)):
        terms = (
            m.term for b in blocks for m in b.members if isinstance(m, Field) and m.name == name
        )
        value = Term(loop.value.attr(name), either(term.known for term in terms))
        fields.append(Field(name, value, first.origin))
    loops = (Loop(loop, Term(listed, known)),)
    return Nested(first.name, fields, first.origin, spaced=first.spaced, loops=loops)


def count_of(blocks: Sequence[Nested]) -> Known:
    """What is known about the list of these blocks. Its length is the most that is seen."""
    sources = [loop.collection.known for block in blocks for loop in block.loops]
    fixed = sum(not (block.loops or block.fallback_note) for block in blocks)
    most = fixed + sum(max(known.lengths, default=0) for known in sources)
    # Only a dynamic block can repeat an element.
    may_repeat = bool(sources) and (len(blocks) > 1 or sources[0].kind == "list")
    return Known(
        lengths=frozenset([max(most, 1)]),
        open=any(source.length is None for source in sources),
        kind="list" if may_repeat else "tuple",
        sensitive=any(source.sensitive for source in sources),
        all_shown=all(source.is_complete for source in sources),
    )
