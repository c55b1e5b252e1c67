"""`for` expressions, with variable names that shadow nothing."""

import re
from itertools import chain, count

from .code import Code, Piece, Slot, join, object_of

# Errs on the side of finding too much: a false match only costs a longer name.
_VARIABLE = re.compile(r"(?<![\w.-])(?<!\")([^\W\d][\w-]*+)(?!\s*=[^=>]| \{|\()")


class LoopVariables:
    """The key and value of one loop. Code may use them before the loop has been named."""

    def __init__(self, value_name: str, key_name: str | None = None) -> None:
        self.value_name = value_name
        self.key_name = key_name or f"{value_name}_key"
        self.key = join(Slot(self, "key", self.key_name))
        self.value = join(Slot(self, "value", value_name))

    def filled(self, code: Code, key: Code, value: Code) -> Code:
        pair = object_of({"key": key, "value": value})
        return code.filled(self, {"key": key, "value": value, "pair": pair})

    def clause(self, collection: Code, *rest: Piece) -> Code:
        """`for ... in collection : rest`, without the brackets."""
        body = join(*rest)
        key, value = unused_name(self.key_name, body), unused_name(self.value_name, body)
        names = f"{key}, {value}" if body.roles(self) - {"value"} else value
        named = self.filled(body, join(key), join(value))
        colon = " :" if named.text.startswith("\n") else " : "
        return join(f"for {names} in ", collection.inline(), colon, named)

    def to_list(self, collection: Code, element: Code, condition: Code | None = None) -> Code:
        return join("[", self.clause(collection, element.inline(), _filter(condition)), "]")

    def to_map(
        self, collection: Code, key: Code, value: Code, condition: Code | None = None
    ) -> Code:
        entry = join(key.inline(), " => ", value.inline(), _filter(condition))
        return join("{ ", self.clause(collection, entry), " }")


def unused_name(wanted: str, scope: Code) -> str:
    text = "".join(part if isinstance(part, str) else "\0" for part in scope.parts)
    if wanted not in text:
        return wanted
    taken = set(_VARIABLE.findall(text))
    candidates = chain([wanted], (f"{wanted}_{number}" for number in count(2)))
    return next(name for name in candidates if name not in taken)


def _filter(condition: Code | None) -> Piece:
    return "" if condition is None else join(" if ", condition.inline())
