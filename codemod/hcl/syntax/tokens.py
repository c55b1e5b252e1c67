"""What the lexer hands to the parser and to the layout."""

from typing import Final

# Kind, text, start and end. A plain tuple, since a large file has millions.
#
# The kind of a punctuation mark is its text. The others are declared in the grammar, but for
# COMMENT and BREAK (a line ending with no meaning), which the grammar never sees.
Token = tuple[str, str, int, int]

KIND: Final = 0
TEXT: Final = 1
START: Final = 2
END: Final = 3

# A pattern for one character of a name: a letter, a digit, `_`, `-`, or anything beyond ASCII.
# `\w` would stop at a combining mark, such as an accent or a vowel sign.
IN_NAME = r"[^\x00-,./:-@\[-^`{-\x7f]"

LINE_ENDINGS = frozenset({"NEWLINE", "BREAK"})
OPENERS = frozenset({"(", "[", "{", "INTERPOLATE", "DIRECTIVE"})
CLOSERS = frozenset({")", "]", "}", "END_SEQUENCE"})
