"""Parsing with the help of an earlier text gives what parsing from nothing does."""

from random import Random

import pytest

from tf_migrate.hcl.syntax.errors import HclSyntaxError
from tf_migrate.hcl.syntax.parser import parse
from tf_migrate.hcl.syntax.reparse import LatestDocuments, reparse

from .invariants import shape

ZONE = 'zone "eu" {\n  size = 3 # nodes\n  inner {\n    tags = { a = "${b}" }\n  }\n}\n'
NOTE = "note {\n  text = <<A\nzone {\n}\nA\n}\n"
EARLIER = f"# top\n{ZONE}\nsize = 1\n{NOTE}"
PIECES = [
    *(ZONE, ZONE, ZONE, NOTE, ZONE.rstrip(), ZONE.replace("3", "5")),
    *("\n", "\r\n", "\r", " ", "\ufeff", "# a\n", "# a", "size = 1\n", "size = "),
    *("/*\n", "*/\n", "outer {\n", "}\n", "text = <<B\n", "B\n", "list = [\n", "]\n"),
]


def outcome(read, *arguments):
    try:
        document = read(*arguments)
    except HclSyntaxError as error:
        return str(error)
    blocks = document.body.blocks()
    nodes = [*document.body.walk(), *document.comments, *(x for b in blocks for x in b.labels)]
    kinds = repr(shape([document.body, *document.comments])).replace("_UnreadBody", "Body")
    return kinds, [(node.start, node.end) for node in nodes]


def test_any_mix_of_old_and_new_text_parses_alike():
    random, earlier, valid = Random(0), parse(EARLIER), 0
    for _ in range(3000):
        text = "".join(random.choices(PIECES, k=random.randint(1, 5)))
        expected = outcome(parse, text)
        assert outcome(reparse, earlier, text) == expected, text
        valid += not isinstance(expected, str)
    assert valid > 500


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_unchanged_block_is_not_parsed_until_it_is_looked_into(newline):
    text = EARLIER.replace("\n", newline)
    (zone,) = reparse(parse(text), f"first = 1{newline}{text}").body.blocks("zone")
    with pytest.raises(AttributeError):
        object.__getattribute__(zone.body, "items")
    assert [item.name for item in zone.body.items] == ["size", "inner"]


def test_a_document_is_kept_while_its_text_stays_and_its_folder_is_open():
    documents = LatestDocuments()
    first = documents.parse("db/main.tf", EARLIER)
    documents.keep_only({"db"})
    assert documents.parse("db/main.tf", EARLIER) is first
    documents.keep_only({"app"})
    assert documents.parse("db/main.tf", EARLIER) is not first


def test_a_block_that_has_not_moved_keeps_its_nodes():
    earlier = parse(ZONE + NOTE)
    first, _ = reparse(earlier, f"{ZONE}# new\n{NOTE}").body.blocks()
    assert first is earlier.body.blocks()[0]


def test_a_block_that_nobody_read_lets_go_of_the_earlier_text():
    moved = reparse(parse(ZONE), f"# a\n{ZONE}")
    latest = reparse(moved, f"# b\n{ZONE}")
    assert vars(latest.body.blocks()[0].body)["text"] is latest.text
