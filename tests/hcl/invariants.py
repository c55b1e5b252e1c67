"""What holds for every parsed text. Nodes are spans, so this is what a round trip means."""

from tf_migrate.hcl.syntax import nodes
from tf_migrate.hcl.syntax.lexer import tokenize
from tf_migrate.hcl.syntax.parser import parse, parse_expression


def shape(value):
    """A tree as nested tuples, without its positions."""
    if isinstance(value, list):
        return [shape(item) for item in value]
    if not isinstance(value, nodes.Node):
        return value
    names = [name for name in value.__struct_fields__ if name not in ("start", "end")]
    return (type(value).__name__, *(shape(getattr(value, name)) for name in names))


def check_document(document):
    tokens = list(tokenize(document.text))
    _check_tokens_tile(document.text, tokens)
    comments = [(source, start, end) for kind, source, start, end in tokens if kind == "COMMENT"]
    assert [(c.text, c.start, c.end) for c in document.comments] == comments, "lost a comment"
    for node in document.body.walk():
        _check_children_nest(node)
        _check_span_parses_alone(document, node)


def _check_tokens_tile(text, tokens):
    position = int(text.startswith("\ufeff"))
    for _, source, start, end in tokens:
        assert position <= start < end and text[start:end] == source, "a token is out of place"
        assert not text[position:start].strip(" \t"), "text is missing between tokens"
        position = end
    assert not text[position:].strip(" \t"), "text is missing after the last token"


def _check_children_nest(node):
    position = node.start
    for child in node.children():
        assert position <= child.start < child.end <= node.end, "a child is out of place"
        position = child.end


def _check_span_parses_alone(document, node):
    source = document.source(node)
    if isinstance(node, nodes.BareKey):
        assert source == node.name
    elif isinstance(node, nodes.Expression):
        assert shape(parse_expression(source)) == shape(node), f"{source!r} differs alone"
    elif isinstance(node, nodes.Item):
        assert shape(parse(source + "\n").body.items) == [shape(node)], f"{source!r} differs alone"
