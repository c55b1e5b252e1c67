import inspect
import os
import subprocess
import sys

import pytest
from lark import Lark
from lark.exceptions import GrammarError

from tf_migrate.hcl.syntax import build, table

TINY = 'file: expression\nexpression: "a"\n'


def compile_strictly(grammar):
    return Lark(grammar, parser="lalr", lexer="basic", start=["file", "expression"], strict=True)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "tf-migrate"


def test_grammar_has_no_conflicts():
    assert compile_strictly(table.read_grammar()).rules


def test_a_conflict_would_be_noticed():
    with pytest.raises(GrammarError, match="conflict"):
        compile_strictly(table.read_grammar() + '\n%extend operand: operand "+" operand\n')


def test_every_builder_belongs_to_a_rule():
    makers = {maker for _, _, maker in table.load_table(table.read_grammar()).rules if maker}
    functions = inspect.getmembers(build, inspect.isfunction)
    own = {name for name, function in functions if function.__module__ == build.__name__}
    assert makers == {name for name in own if not name.startswith("_")}


def test_lark_is_imported_only_to_fill_the_cache(cache):
    code = "import sys, tf_migrate.hcl.syntax.parser as p; p.parse('a = 1')"
    code += "; print('lark' in sys.modules)"
    runs = [subprocess.check_output([sys.executable, "-c", code], env=os.environ) for _ in "12"]
    assert [output.strip() for output in runs] == [b"True", b"False"]


def test_each_grammar_has_its_own_table(cache):
    table.load_table(TINY)
    other = table.load_table(TINY.replace('"a"', '"b"'))
    assert "b" in other.states[other.starts["file"]]
    assert len(list(cache.iterdir())) == 2


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"file", b"pile")],
)
def test_a_damaged_cache_is_replaced(cache, damage):
    table.load_table(TINY)
    (path,) = cache.iterdir()
    damaged = damage(path.read_bytes())
    path.write_bytes(damaged)
    loaded = table.load_table(TINY)
    assert "a" in loaded.states[loaded.starts["file"]]
    assert path.read_bytes() != damaged


def test_works_where_no_cache_can_be_written(cache):
    cache.write_text("a file in the folder's place")
    loaded = table.load_table(TINY)
    assert "a" in loaded.states[loaded.starts["file"]]
