"""A whole text laid out as `terraform fmt` would. The product only ever lays out its own edits."""

from tf_migrate.hcl.edit.layout import lay_out
from tf_migrate.hcl.syntax.errors import located
from tf_migrate.hcl.syntax.lexer import tokenize
from tf_migrate.hcl.syntax.tokens import END, TEXT


def format_text(text: str) -> str:
    """Keeps line endings and any BOM. Raises `HclSyntaxError` if the text has no valid tokens."""
    position = int(text.startswith("\ufeff"))
    pieces = [text[:position]]
    with located(text):
        for line in lay_out(tokenize(text)):
            pairs = zip(line.spaces, line.tokens, strict=True)
            pieces.append("".join(" " * spaces + token[TEXT] for spaces, token in pairs))
            position = line.tokens[-1][END]
    return "".join(pieces) + " " * (len(text) - position)
