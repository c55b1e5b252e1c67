from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol.types import Position, Range
from pygls.workspace import PositionCodec

from tf_migrate.findings import Location
from tf_migrate.lsp.positions import EditorText

from ..report.samples import quick, texts
from .editor import apply_edits


@quick
@given(texts, texts, st.sampled_from([("utf-8",) * 2, ("utf-16", "utf-16-le")]))
def test_edits_turn_one_text_into_the_other(before, after, encoding):
    edits = EditorText(before, PositionCodec(encoding[0])).edits_to(after)
    assert apply_edits(before, edits, encoding[1]) == after


@pytest.mark.parametrize(
    ("text", "place", "expected"),
    [
        ("🛒 ab\n", (1, 3, 1, 4), (0, 3, 4)),
        ("a {\r\n}\r\n", (1, 1, 2, 2), (0, 0, 3)),
        ("ab\ncd", (), (0, 0, 2)),
        ("ab\n", (2, 1, 2, 2), (1, 0, 0)),
        ("ab", (1, 3, 1, 4), (0, 2, 2)),
        ("/*\r*/\nab", (2, 2, 2, 3), (2, 1, 2)),
        ("", (), (0, 0, 0)),
    ],
)
def test_an_underline_stays_within_one_line_of_the_text(text, place, expected):
    line, start, end = expected
    found = EditorText(text, PositionCodec()).first_line_of(Location(Path("a.tf"), *place))
    assert found == Range(Position(line, start), Position(line, end))
