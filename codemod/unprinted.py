"""Keeps the contents of a record out of tracebacks and logs."""


class Unprinted:
    """A base for a `Struct` that holds secrets, or a whole tree."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"
