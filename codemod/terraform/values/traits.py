"""What code needs from its surroundings, and whether evaluating it can go wrong."""

from collections.abc import Iterator

from ...hcl.edit.code import NULL, Code, Form


def free_references(
    node: Code, bound: frozenset[object] = frozenset()
) -> Iterator[tuple[object, ...]]:
    """A variable and the attributes after it, for each one that no loop inside the code binds."""
    names, base = [], node.bare
    while base.form is Form.ATTRIBUTE:
        names.append(base.name)
        base = base.operands[0]
    if base.form is Form.VARIABLE and base.name not in bound:
        yield base.name, *reversed(names)
    inside = bound.union(base.name) if isinstance(base.name, tuple) else bound
    for position, operand in enumerate(base.operands):
        yield from free_references(operand, inside if position else bound)


def cannot_fail(node: Code) -> bool:
    """Whether it has a value whatever its variables hold, null included."""
    match node.bare:
        case Code(Form.LITERAL) | Code(Form.ATTRIBUTE, _, [Code(Form.VARIABLE, "var" | "local")]):
            return True
        case Code(Form.NAMED | Form.TUPLE, _, items) | Code(Form.OPERATION, "==" | "!=", items):
            return all(map(cannot_fail, items))
        case Code(Form.OPERATION, "&&" | "||", items) | Code(Form.UNARY, "!", items):
            return all(is_boolean(item) and cannot_fail(item) for item in items)
        case Code(Form.CONDITIONAL, _, [test, *results]) if NULL in results:
            return is_boolean(test) and all(map(cannot_fail, [test, *results]))
        case Code(Form.CALL, "coalesce", [value, Code(Form.LITERAL, bool())]):
            return cannot_fail(value)
        case Code(Form.CALL, "try", [*_, last]):
            return cannot_fail(last)
        case Code(Form.CALL, "can"):
            return True
    return False


def is_boolean(node: Code) -> bool:
    """Whether its value is true or false, and so neither null nor text that stands for those."""
    match node.bare:
        case Code(Form.LITERAL, value):
            return isinstance(value, bool)
        case Code(Form.OPERATION | Form.UNARY, sign):
            return sign in ("==", "!=", "<", "<=", ">", ">=", "&&", "||", "!")
        case Code(Form.CALL, name):
            return name in ("can", "contains", "startswith", "endswith", "alltrue", "anytrue")
        case Code(Form.NAMED, _, results) | Code(Form.CONDITIONAL, _, [_, *results]):
            return all(map(is_boolean, results))
    return False
