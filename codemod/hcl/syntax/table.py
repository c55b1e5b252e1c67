"""The grammar's LALR table, as plain data.

Importing Lark and compiling the grammar takes longer than a whole small rewrite, so the table is
kept in the user's cache folder. It is marshalled, as bytecode is, which loads far faster than JSON.
"""

import marshal
import os
import zlib
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from sys import intern

from msgspec import Struct, structs

_FORMAT = 2  # Part of the cache key: raise it when `Table` changes its meaning.


class Table(Struct, frozen=True):
    # Per state, what each symbol leads to: a state to enter, or `~index` of a rule to reduce.
    states: list[dict[str, int]]
    # Name, length, and the function that builds its value. None passes a lone child on.
    rules: list[tuple[str, int, str | None]]
    starts: dict[str, int]
    ends: dict[str, int]


def read_grammar() -> str:
    return Path(*import_module("tf_migrate.grammar").__path__, "hcl.lark").read_bytes().decode()


def load_table(grammar: str) -> Table:
    key = f"{_FORMAT} {marshal.version}\n{grammar}"
    with suppress(OSError, RuntimeError, ValueError):
        content = _cache_file(key).read_bytes()
        checksum, _, data = content.partition(b"\n")
        if checksum == _checksum(key, data):
            return Table(*marshal.loads(data))
    table = compile_table(grammar)
    with suppress(OSError, RuntimeError):
        # A reader that meets a half-written file sees a wrong checksum, and compiles for itself.
        data = marshal.dumps(structs.astuple(table))
        path = _cache_file(key)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_checksum(key, data) + b"\n" + data)
    return table


def compile_table(grammar: str) -> Table:
    from lark import Lark
    from lark.parsers.lalr_analysis import Shift

    lark = Lark(grammar, parser="lalr", lexer="basic", start=["file", "expression"])
    compiled = lark.parse_interactive("", "file").parser_state.parse_conf.parse_table
    spelling = {terminal.name: terminal.pattern.value for terminal in lark.terminals}
    rule_index = {rule: index for index, rule in enumerate(lark.rules)}
    # An interned name is stored once, and is found without comparing its letters.
    states = [
        {
            intern(spelling.get(symbol, str(symbol))): (
                target if action is Shift else ~rule_index[target]
            )
            for symbol, (action, target) in compiled.states[state].items()
        }
        for state in range(len(compiled.states))
    ]
    rules = []
    for rule in lark.rules:
        name, length = intern(str(rule.origin.name)), len(rule.expansion)
        passes_on = rule.options.expand1 and length == 1 and not rule.alias
        rules.append((name, length, None if passes_on else str(rule.alias or name)))
    return Table(states, rules, compiled.start_states, compiled.end_states)


def _cache_file(key: str) -> Path:
    folder = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    root = Path(folder) if folder else Path.home() / ".cache"
    return root / "tf-migrate" / f"grammar-{zlib.crc32(key.encode()):08x}"


def _checksum(key: str, data: bytes) -> bytes:
    return b"%08x" % zlib.crc32(key.encode() + data)
