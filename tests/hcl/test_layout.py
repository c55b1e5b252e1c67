import re

import pytest

from tf_migrate.hcl.edit.width import width
from tf_migrate.hcl.syntax.errors import HclSyntaxError

from .formatting import format_text

FORMATTED = """\
zone "eu" {
  n      = -1        # aligned
  longer = [a[0], b] // with this
  # A comment ends the run.
  sum = f(1, 2...) - -3 * !b.c
  nested = merge({
    empty = {}
    one   = { a = ns::f(x) }
    }, {
    each = [for v in [1] : v if v]
  })

  text = "${a}${ { b = 1 }.b} %{if c}d%{endif}"
  rows = [[
    1,
  ]]
}
"""


@pytest.mark.parametrize("space", [" ", "\t", "    "])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_whitespace_is_restored(space, ending):
    loose = re.sub(r"(?m)^ *| +(?=[=#]|//)|(?<=[(,]) ?(?!$)", space, FORMATTED).rstrip(" \t")
    assert format_text(loose.replace("\n", ending)) == FORMATTED.replace("\n", ending)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ""),
        ("\ufeff a=1", "\ufeffa = 1"),
        ("a=1  \n \t\nb=2 #c  \n", "a = 1\n\nb = 2 #c  \n"),
        ("a=<<T\n\t${ b }  \n T\nccc=1\n", "a   = <<T\n\t${b}  \n T\nccc = 1\n"),
        ("z {\n/* a\n\tb */\n}\n", "z {\n  /* a\n\tb */\n}\n"),
        ('z b {\na="${c}"\n}\n', 'z b {\n  a = "${c}"\n}\n'),
        ("a = b . 0 . 1\n", "a = b.0 .1\n"),
        # Lines with tokens of the same kinds, whose spaces still differ.
        ("a = b.0 .e1\nc = b.0 .d\n", "a = b.0 .e1\nc = b.0.d\n"),
        ("[for b in[c]]\n[for b on [c]]\n", "[for b in [c]]\n[for b on[c]]\n"),
    ],
)
def test_only_whitespace_changes(text, expected):
    assert format_text(text) == expected


def test_unpaired_brackets_are_refused():
    with pytest.raises(HclSyntaxError, match="1:5"):
        format_text("a = [\n")


@pytest.mark.parametrize(
    ("text", "clusters"),
    [
        ("a\r\n", 2),
        ("\u533a\u57df", 2),
        ("o\u0308\u0304", 1),
        ("\u1112\u1161\u11ab\ud55c", 2),
        ("\U0001f1e9\U0001f1ea\U0001f1eb\U0001f1f7", 2),
        ("\U0001f469\U0001f3fd\u200d\U0001f680", 1),
        ("a\u200db", 2),
    ],
)
def test_width_counts_grapheme_clusters(text, clusters):
    assert width(text) == clusters
