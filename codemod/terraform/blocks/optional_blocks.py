"""A dynamic block that is only there to make a block optional needs no loop.

for_each = var.tuning == null ? [] : [var.tuning]        var.tuning != null ? {...} : null
"""

from msgspec import Struct
from msgspec.structs import replace

from ...hcl.edit import code
from ...hcl.edit.code import NULL, Code, Form
from ...hcl.edit.comments import Comments
from ..values.simplify import negated
from ..values.terms import Test, all_of
from .members import Loop, Nested, with_code
from .write_blocks import is_plain


class _Element(Struct, frozen=True):
    test: Test
    key: Code
    value: Code


def without_loop(block: Nested) -> Nested:
    """The block with a condition in place of its loop, where that reads as well."""
    if len(block.loops) != 1 or block.loops[0].collection.code.comments:
        return block
    (loop,) = block.loops
    element = _lone_element(loop.collection.code) or _splatted(loop)
    if not element or (block.roles(loop.variables) and not is_plain(element.value)):
        return block
    test = all_of(element.test, block.condition or True)
    if test is False or (block.condition and element.test is not True):
        return block

    def filled(value: Code) -> Code:
        return loop.variables.filled(value, element.key, element.value).rewritten(unguarded)

    def unguarded(value: Code) -> Code | None:
        match value:
            case Code(Form.CALL, "coalesce", [first, Code(Form.LITERAL, int())]):
                return first if element.test == code.binary(first, "!=", NULL) else None
        return None

    comments = block.comments + Comments(loop.comments.all)
    condition = test if isinstance(test, Code) else None
    return with_code(replace(block, loops=(), comments=comments, condition=condition), filled)


def _lone_element(collection: Code) -> _Element | None:
    match collection.bare:
        case Code(Form.TUPLE, _, [value]):
            return _Element(True, code.number(0), value)
        case Code(Form.OBJECT, _, [Code(Form.LITERAL, str(name)), value]):
            return _Element(True, code.string(name), value)
        case Code(Form.CALL, "toset", [inner]) if element := _lone_element(inner):
            return replace(element, key=element.value)
        case Code(Form.CONDITIONAL, _, [test, then, otherwise]) if not test.is_multiline:
            for when, full, empty in ((test, then, otherwise), (negated(test), otherwise, then)):
                element = _lone_element(full) if _is_empty(empty) else None
                if element and element.test is True:
                    return replace(element, test=when)
    return None


def _splatted(loop: Loop) -> _Element | None:
    """`object[*]` has the object, unless that is null."""
    match loop.collection.code.bare:
        case Code(Form.SPLAT, _, [value, Code(Form.ELEMENT)]) if loop.is_lone_object:
            return _Element(code.binary(value, "!=", NULL), code.number(0), value)
    return None


def _is_empty(collection: Code) -> bool:
    match collection:
        case Code(Form.TUPLE | Form.OBJECT, _, []):
            return True
        case Code(Form.CALL, "toset", [inner]):
            return _is_empty(inner)
    return False
