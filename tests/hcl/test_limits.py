import pytest

from tf_migrate.hcl.syntax import limits
from tf_migrate.hcl.syntax.errors import HclSyntaxError
from tf_migrate.hcl.syntax.limits import MAX_DEPTH, MAX_FILE_SIZE
from tf_migrate.hcl.syntax.parser import parse

# Each gives a text, and how many levels of the tree one repeat takes.
NESTINGS = {
    "parentheses": (lambda n: "a = " + "(" * n + "1" + ")" * n, 1),
    "tuples": (lambda n: "a = " + "[" * n + "1" + "]" * n, 1),
    "negations": (lambda n: "a = " + "!" * n + "b", 1),
    "conditionals": (lambda n: "a = " + "b ? 1 : " * n + "2", 1),
    "filters": (lambda n: "a = " + "{for k,v in m:k=>v... if " * n + "b" + "}" * n, 1),
    "objects": (lambda n: "a = " + "{b=" * n + "1" + "}" * n, 2),
    "indexes": (lambda n: "a = " + "b[" * n + "1" + "]" * n, 2),
    "strings": (lambda n: "a = " + '"${' * n + "1" + '}"' * n, 2),
    "directives": (lambda n: 'a = "' + "%{if b}%{else}" * n + "%{endif}" * n + '"', 1),
    "blocks": (lambda n: "b {\n" * n + "a = 1\n" + "}\n" * n, 2),
    "left operands": (lambda n: "a = " + "(" * n + "1" + "*1+1<1)" * n, 4),
}


def height(node):
    return max((1 + height(child) for child in node.children()), default=0)


@pytest.mark.parametrize(("nested", "levels"), NESTINGS.values(), ids=NESTINGS)
def test_depth_is_bounded_exactly(nested, levels):
    room = MAX_DEPTH - (height(parse(nested(1)).body) - levels)
    most = room // levels
    assert MAX_DEPTH - levels < height(parse(nested(most)).body) <= MAX_DEPTH
    for too_many in (most + 1, 100_000):
        with pytest.raises(HclSyntaxError, match="limit of 200 levels"):
            parse(nested(too_many))


@pytest.mark.parametrize("link", [" + b", ".b", "[0]", " || b"])
def test_long_chains_are_not_deep(link):
    assert height(parse("a = b" + link * 5000).body) <= 4


def test_token_count_is_bounded(monkeypatch):
    monkeypatch.setattr(limits, "MAX_TOKENS", 7)
    assert parse("a = [1, 2]").body.items
    with pytest.raises(HclSyntaxError, match="1:11: .* names, values and symbols"):
        parse("a = [1, 2,]")


def test_file_size_is_bounded():
    assert parse(" " * MAX_FILE_SIZE).body.items == []
    with pytest.raises(HclSyntaxError, match="limit of 10 MiB"):
        parse(" " * (MAX_FILE_SIZE + 1))
