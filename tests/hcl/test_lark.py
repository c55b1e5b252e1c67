"""Lark builds the table and the project's own loop runs it, so the two must agree on a file."""

from pathlib import Path
from random import Random

import pytest
from lark import Lark, Token, UnexpectedToken

from tf_migrate.hcl.syntax import diagnose, parser, table
from tf_migrate.hcl.syntax.errors import SyntaxFault
from tf_migrate.hcl.syntax.lexer import tokenize

from ..fuzz.mutate import mutate
from .samples import INVALID, VALID

CASES = Path(__file__).parents[1] / "cases"
LARK = Lark(table.read_grammar(), parser="lalr", lexer="basic", start="file")
TERMINALS = {terminal.pattern.value: terminal.name for terminal in LARK.terminals}


def lark_accepts(tokens):
    machine = LARK.parse_interactive("")
    try:
        for kind, text, _, _ in tokens:
            # A word is a keyword only where the grammar can take it as one.
            if kind == "NAME" and TERMINALS.get(text) in machine.choices():
                kind = text
            if kind not in ("BREAK", "COMMENT"):
                machine.feed_token(Token(TERMINALS.get(kind, kind), text))
        machine.feed_token(Token("$END", ""))
    except UnexpectedToken:
        return False
    return True


@pytest.fixture
def loop_accepts(monkeypatch):
    """By the grammar alone: the builders of the tree refuse more, such as a bad escape."""
    compiled, rules = parser._machine()
    idle = [(name, size, make and (lambda *_: None)) for name, size, make in rules]
    monkeypatch.setattr(parser, "_machine", lambda: (compiled, idle))
    monkeypatch.setattr(diagnose, "unexpected", lambda *_: SyntaxFault(0, ""))

    def accepts(tokens):
        try:
            parser._run("file", iter(tokens), 0, [])
        except SyntaxFault:
            return False
        return True

    return accepts


def test_both_accept_the_same_files(loop_accepts):
    random = Random(16)
    texts = [*VALID, *(text for text, *_ in INVALID)]
    texts += [mutate(random, random.choice(VALID), VALID) for _ in range(2000)]
    texts += [path.read_text() for path in sorted(CASES.rglob("*.tf"))]
    verdicts = []
    for text in texts:
        try:
            tokens = list(tokenize(text))
        except SyntaxFault:
            continue
        verdicts.append(lark_accepts(tokens))
        assert loop_accepts(tokens) == verdicts[-1], text
    assert min(verdicts.count(True), verdicts.count(False)) > 200
