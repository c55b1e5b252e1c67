import re

import pytest

from tf_migrate.hcl.edit.splice import Splice, apply_splices
from tf_migrate.hcl.syntax.parser import parse


def edited(marked):
    """Applies the splices that are written into the text as «old→new»."""
    text, splices = "", []
    for kept, old, new in re.findall(r"([^«]*)(?:«([^→]*)→([^»]*)»)?", marked):
        start = len(text) + len(kept)
        if old or new:
            splices.append(Splice(start, start + len(old), new))
        text += kept + old
    return apply_splices(parse(text), splices)


CASES = {
    "no splices": ("a=1  \n", "a=1  \n"),
    "new lines are laid out": (
        "z {\n  a = «1→{\nb=[1,2]  \n\t\tccc=3\n \n}»\n}\n",
        "z {\n  a = {\n    b   = [1, 2]\n    ccc = 3\n\n  }\n}\n",
    ),
    "a formatted paragraph is realigned": (
        "z {\n  «a→long»  = 1 # x\n  bb = 2 # y\n}\n",
        "z {\n  long = 1 # x\n  bb   = 2 # y\n}\n",
    ),
    "a deletion realigns too": ("a    = 1\n«long = 2\n→»b    = 3\n", "a = 1\nb = 3\n"),
    "an unformatted paragraph keeps its old lines": (
        "z {\n\ta=1 \n«→long=2\n»\tb  =3\n}\n",
        "z {\n\ta=1 \n\tlong = 2\n\tb  =3\n}\n",
    ),
    "new lines take the indent of their block, and line up only if its lines do": (
        "z {\n    long = 1\n    a = 2\n«→b=3\ncc={\nd=4\n}\n»}\n",
        "z {\n    long = 1\n    a = 2\n    b = 3\n    cc = {\n        d = 4\n    }\n}\n",
    ),
    "a paragraph that differs only in its indent is realigned": (
        "z {\n\ta = 1\n«→long=2\n»}\n",
        "z {\n\ta    = 1\n\tlong = 2\n}\n",
    ),
    "new lines take the column of their neighbours": (
        "z {\n  a      = 1\n  b      = 2\n«→cc=3\n»}\n",
        "z {\n  a      = 1\n  b      = 2\n  cc     = 3\n}\n",
    ),
    "a block with no lines takes the indent of its file": (
        "y {\n    a = 1\n}\n\nz {«→\nb=2\n»}\n",
        "y {\n    a = 1\n}\n\nz {\n    b = 2\n}\n",
    ),
    "arguments that are written again keep the author's spacing": (
        "z {\n  «y {\n    a = 1\n    long  = 2\n  }→y = {\na = 1\nlong = 2\n}»\n}\n",
        "z {\n  y = {\n    a = 1\n    long  = 2\n  }\n}\n",
    ),
    "they are laid out if one of them changes": (
        "z {\n  «y {\n    a = 1\n    long  = 2\n  }→y = {\na = 1\nlong = 3\n}»\n}\n",
        "z {\n  y = {\n    a    = 1\n    long = 3\n  }\n}\n",
    ),
    "they are laid out if their indent changes": (
        "z {\n«  a = 1\n  long  = 2→y = {\na = 1\nlong = 2\n}»\n}\n",
        "z {\n  y = {\n    a    = 1\n    long = 2\n  }\n}\n",
    ),
    "new text in an old line is spaced": ("\ta=f( «b→[1,2  ]» )  \n", "\ta=f( [1, 2] )  \n"),
    "new text that starts a line takes it over": ("z {\n\t«a→b»=1\n}\n", "z {\n\tb = 1\n}\n"),
    "an old line that is broken": ("z  { «→\n»a=1 «→\n»}\n", "z {\n  a = 1\n}\n"),
    "old trailing space stays": ("a=1  «→\nb=2»\n", "a=1  \nb = 2\n"),
    "each paragraph is judged alone": (
        "z {\n\ta=1\n\n  b = 2\n«→ccc=3\n»}\n",
        "z {\n\ta=1\n\n  b   = 2\n  ccc = 3\n}\n",
    ),
    "wrapping indents formatted lines": (
        "z {\n«→y {\n»  a = 1\n«→}\n»}\n",
        "z {\n  y {\n    a = 1\n  }\n}\n",
    ),
    "paragraphs that are joined": ("a = 1\n«\n→»bbb = 2\n", "a   = 1\nbbb = 2\n"),
    "a blank line that is filled": ("a = 1\n «→bb=2»\nccc = 3\n", "a   = 1\nbb  = 2\nccc = 3\n"),
    "a blank line inside a comment": (
        "a = 1\n/*\n\n'*/\nb = «2→[\n3\n]»\n",
        "a = 1\n/*\n\n'*/\nb = [\n  3\n]\n",
    ),
    "insertions keep their order": ("«→b=1\n»«→a=2\n»«c→d» = 3\n", "b = 1\na = 2\nd = 3\n"),
    "line endings follow the edited line": (
        "a = «1→[\n1\n]»\r\nb = «2→[\n2\n]»\n",
        "a = [\r\n  1\r\n]\r\nb = [\n  2\n]\n",
    ),
    "quoted line endings are not doubled": ("a = «1→[\r\n1\n]»\r\n", "a = [\r\n  1\r\n]\r\n"),
    "the text of heredocs and block comments keeps its bytes": (
        "z {\r\n«→a=<<T\n\t${ b }  \nT\n/* c\n\td */\n»}\r\n",
        "z {\r\n  a = <<T\r\n\t${b}  \nT\r\n  /* c\n\td */\r\n}\r\n",
    ),
    "an edit inside an old heredoc": (
        "«a→bb»=<<T\n ${ c } ${ «d→f(1,2)» }\nT\n",
        "bb = <<T\n ${ c } ${ f(1, 2) }\nT\n",
    ),
    "an edit inside a string": ('a = "x  «y→1,2  »"\n', 'a = "x  1,2  "\n'),
    "a BOM stays first": ("«→a=1\n»\ufeffb = 2\n", "\ufeffa = 1\nb = 2\n"),
    "a missing final newline stays missing": (
        "a = 1\r\nb = 2«→\nc=3\n  »",
        "a = 1\r\nb = 2\r\nc = 3",
    ),
    "also after a deletion": ("a = 1\n«b = 2→»", "a = 1"),
    "unless a heredoc needs it": ("a = «1→<<T\nT\n»", "a = <<T\nT\n"),
    "an empty file": ("«→a=1\n»", "a = 1\n"),
    "everything is deleted": ("\ufeff«a = 1\n→»", "\ufeff"),
}


@pytest.mark.parametrize(("marked", "expected"), CASES.values(), ids=CASES)
def test_splices(marked, expected):
    assert edited(marked) == expected


def test_splices_may_come_in_any_order():
    splices = [Splice(4, 5, "2"), Splice(4, 4, "-"), Splice(0, 1, "b")]
    assert apply_splices(parse("a = 1\n"), splices) == "b = -2\n"


@pytest.mark.parametrize(
    "spans", [[(0, 3), (2, 5)], [(0, 1), (0, 1)], [(0, 5), (2, 2)], [(3, 2)], [(0, 9)]]
)
def test_overlaps_are_refused(spans):
    with pytest.raises(ValueError, match="overlaps"):
        apply_splices(parse("a = 1\n"), [Splice(start, end, "") for start, end in spans])
