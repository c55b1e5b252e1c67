"""`for` expressions, with variable names that shadow nothing."""

from itertools import chain, count

from .code import Code, Form, Piece, Slot, join, object_of, variable


class LoopVariables:
    """The key and value of one loop. Code may use them before the loop has been named."""

    def __init__(self, value_name: str, key_name: str | None = None) -> None:
        self.value_name = value_name
        self.key_name = key_name or f"{value_name}_key"
        self.key = variable(Slot(self, "key", self.key_name))
        self.value = variable(Slot(self, "value", value_name))

    def filled(self, code: Code, key: Code, value: Code) -> Code:
        pair = object_of({"key": key, "value": value})
        return code.filled(self, {"key": key, "value": value, "pair": pair})

    def clause(self, collection: Code, *rest: Piece) -> Code:
        """`for ... in collection : rest`, without the brackets."""
        body = join(*rest)
        taken = _names_in(body)
        key, value = (_first_free(name, taken) for name in (self.key_name, self.value_name))
        names = (key, value) if body.roles(self) - {"value"} else (value,)
        head, colon = f"for {', '.join(names)} in ", " :" if rest[0] == "\n" else " : "
        named = self.filled(body, variable(key), variable(value))
        return Code((head, collection.inline(), colon, named), form=Form.FOR, name=names)

    def to_list(self, collection: Code, element: Code, condition: Code | None = None) -> Code:
        return _within("[", self.clause(collection, element.inline(), _filter(condition)), "]")

    def to_map(
        self, collection: Code, key: Code, value: Code, condition: Code | None = None
    ) -> Code:
        clause = self.clause(collection, key.inline(), " => ", value.inline(), _filter(condition))
        return _within("{ ", clause, " }")

    def attributes_read(self, code: Code) -> set[str] | None:
        """The attributes of the value that the code reads, unless it uses it otherwise too."""
        steps = [node for node in code.walk() if node.form is Form.ATTRIBUTE]
        names = [str(step.name) for step in steps if step.operands[0] == self.value]
        return set(names) if len(names) == list(code.walk()).count(self.value) else None


def unused_name(wanted: str, scope: Code) -> str:
    return _first_free(wanted, _names_in(scope))


def _names_in(scope: Code) -> set[object]:
    """Those that it reads, and those that its loops bind."""
    names: set[object] = set()
    for node in scope.walk():
        if node.form is Form.VARIABLE:
            names.add(node.name)
        if isinstance(node.name, tuple):
            names.update(node.name)
    return names


def _first_free(wanted: str, taken: set[object]) -> str:
    candidates = chain([wanted], (f"{wanted}_{number}" for number in count(2)))
    return next(name for name in candidates if name not in taken)


def _within(opener: str, clause: Code, closer: str) -> Code:
    return clause.with_pieces((opener, *clause.pieces, closer))


def _filter(condition: Code | None) -> Piece:
    return "" if condition is None else join(" if ", condition.inline())
