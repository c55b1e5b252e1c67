"""A whole text laid out as `terraform fmt` would. The product only ever lays out its own edits."""

from tf_migrate.hcl.edit.layout import INDENT, lay_out
from tf_migrate.hcl.syntax.errors import located
from tf_migrate.hcl.syntax.tokens import END, TEXT


def format_text(text: str) -> str:
    """Keeps line endings and any BOM. Raises `HclSyntaxError` if the text has no valid tokens."""
    position = int(text.startswith("\ufeff"))
    pieces = [text[:position]]
    with located(text):
        for line in lay_out(text, 0, len(text)):
            pairs = zip(line.gaps, line.tokens, strict=True)
            pieces += [INDENT * line.level, *(gap + token[TEXT] for gap, token in pairs)]
            position = line.tokens[-1][END]
    return "".join(pieces) + " " * (len(text) - position)
