"""Random changes that follow the tree, so that most results parse and reach the rules."""

from tf_migrate.hcl.syntax import nodes
from tf_migrate.hcl.syntax.lexer import tokenize

_VALUES = [
    *("null", "true", "0", "1", "2", "-1", "1.5", "1e3", "1e400", "100000", "9" * 30, "[]", "{}"),
    *('""', '"2"', '"x"', '"TENANT"', '"FLEX"', '"GEOSHARDED"', '"\u00b2"', "<<T\n3\nT\n", "[[]]"),
    *("var.missing", "local.missing", "each.value", "count.index", "self", "all", "1 / 0"),
]
_WRAPPERS = [
    *("(@)", "(\n@\n)", "[@]", "[@][0]", "{ k = @ }.k", '"${@}"', '"a-${@}"', "<<T\n${@}\nT\n"),
    *("var.on ? @ : null", "true ? @ : @", "try(@, null)", "one(@[*])", "toset(@)", "f(@...)"),
    *("[for v in @ : v]", "{ for k, v in @ : k => v }", "@ + 1", "-@", "@[0]", "@.*.id", "@.id"),
    "(" * 90 + "@" + ")" * 90,
]
_COMMENTS = ["/* c@ */", " # c@\n", " // c@\n", "/* c@\n*/", "\n# c@\n"]


def reshape(random, document, donor):
    """Returns the text with one change, which may borrow from the donor document."""
    change = random.choices(list(_WEIGHTS), list(_WEIGHTS.values()))[0]
    try:
        start, end, text = change(random, document, donor)
    except IndexError:  # The document has nothing that this change applies to.
        return document.text
    return document.text[:start] + text + document.text[end:]


def _pick(random, document, kind):
    return random.choice([node for node in document.body.walk() if isinstance(node, kind)])


def _add_comment(random, document, _):
    _, _, start, _ = random.choice(list(tokenize(document.text)))
    return start, start, random.choice(_COMMENTS).replace("@", str(random.randrange(10**6)))


def _replace_value(random, document, donor):
    old = _pick(random, document, nodes.Expression)
    borrowed = donor.source(_pick(random, donor, nodes.Expression))
    return old.start, old.end, random.choice([borrowed, random.choice(_VALUES)])


def _wrap_value(random, document, _):
    old = _pick(random, document, nodes.Expression)
    return old.start, old.end, random.choice(_WRAPPERS).replace("@", document.source(old))


def _change_steps(random, document, donor):
    old = _pick(random, document, nodes.Traversal)
    step = random.choice(old.steps)
    borrowed = donor.source(_pick(random, donor, nodes.Step))
    end = random.choice([step.start, step.end, old.end])
    return step.start, end, random.choice(["", borrowed, "[*]", ".*", ".0", "[1]", '["id"]'])


def _replace_item(random, document, donor):
    old = _pick(random, document, nodes.Item)
    own, borrowed = document.source(old), donor.source(_pick(random, donor, nodes.Item))
    choices = ["", "", f"{own}\n{own}", f"{own}\n{borrowed}", f"{borrowed}\n{own}"]
    return old.start, old.end, random.choice(choices)


def _change_block(random, document, _):
    block = _pick(random, document, nodes.Block)
    name, body = block.name, document.source(block.body)
    head = document.text[block.start : block.body.start]
    source = random.choice(["var.items", "[1]", "[]", "var.on ? [1] : []", "{ a = 1 }"])
    choices = [
        f'dynamic "{name}" {{\nfor_each = {source}\ncontent {body}\n}}',
        f"{name} = [{body}]",
        f"{name} = {body}",
        f"{name} {body}",
        f'{head}"extra" {body}',
        f"{head}{{}}",
        *(f"{head}{{ {document.source(item)} }}" for item in block.body.attributes()[:2]),
    ]
    return block.start, block.end, random.choice(choices)


def _join_lines(random, document, _):
    endings = [token for token in tokenize(document.text) if token[0] in ("NEWLINE", "BREAK")]
    _, _, start, end = random.choice(endings)
    return start, end, random.choice([" ", ", ", "\n\n", " \t\r\n\t"])


_WEIGHTS = {
    _add_comment: 5,
    _replace_value: 3,
    _wrap_value: 3,
    _change_steps: 2,
    _replace_item: 3,
    _change_block: 2,
    _join_lines: 1,
}
