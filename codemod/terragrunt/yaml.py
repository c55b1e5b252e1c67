"""Reads the plain YAML in which teams keep their settings. Anything fancier is unknown."""

import json
import re
from decimal import Decimal
from typing import NamedTuple

from .resolved import NULL, UNKNOWN, NotResolved, Resolved, Snippet

_QUOTED = r"""(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')"""
_KEY = re.compile(rf"""({_QUOTED}|[^\s"'\[{{#&*!|>?][^#]*?)\s*:(?:\s+|$)""")
_COMMENT = re.compile(rf"((?<![^\s\[{{,]){_QUOTED})|(?<!\S)#.*")
_PLAIN = r"(?:[^\s\[\]{},:]|:(?!\s))+"
_FLOW_TOKEN = re.compile(rf"{_QUOTED}|[\[\]{{}},]|:(?=\s)|{_PLAIN}(?: +{_PLAIN})*")
_ANCHOR = re.compile(r"^&\S+\s*")
_WORDS = {"true": True, "false": False, "null": None, "~": None}
_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?")
# Versions of YAML disagree on these: `on`, `010`, `1_000`, `2024-01-01`.
_DOUBTFUL = re.compile(r"(?i)y|n|yes|no|on|off|true|false|null|[-+]?\.?\d[\d_]*\.?\d*(e[-+]?\d+)?")
_SPECIAL = re.compile(r"[*!|>\"'@`]|0[xob]|\d{4}-\d\d?-\d|[-+]?\.(?i:inf|nan)$")


class _YamlLine(NamedTuple):
    indent: int
    text: str
    start: int  # Of the text, in the file.


def read_yaml(source: Resolved) -> Resolved:
    """Raises NotResolved for a text that it cannot take apart."""
    lines: list[_YamlLine] = []
    for found in re.finditer(r"^\ufeff?( *)(.*)", source.string or "", re.MULTILINE):
        text = _COMMENT.sub(lambda match: match[1] or "", found[2]).rstrip()
        if text and (text != "---" or lines):
            lines.append(_YamlLine(len(found[1]), text, found.start(2)))
    whole = source.parts[0] if len(source.parts) == 1 else None
    return _Reader(whole if isinstance(whole, Snippet) else Snippet("")).node(lines)


class _Reader:
    def __init__(self, whole: Snippet) -> None:
        self._whole = whole

    def node(self, lines: list[_YamlLine]) -> Resolved:
        if not lines:
            return NULL
        if _is_item(lines[0]):
            entries = _entries(lines, items=True)
            return Resolved([self.node([*_after(first, 1), *rest]) for first, *rest in entries])
        if not _KEY.match(lines[0].text):
            return self._scalar(lines[0]) if len(lines) == 1 else UNKNOWN
        members = {}
        for first, *rest in _entries(lines, items=False):
            if not (key := _KEY.match(first.text)):
                raise NotResolved
            inline = _after(first, key.end())
            is_folded = inline and rest
            members[_unquoted(key[1])] = UNKNOWN if is_folded else self.node(inline + rest)
        return Resolved(members, is_partial=members.pop("<<", None) is not None)

    def _scalar(self, line: _YamlLine) -> Resolved:
        if line.text[0] in "[{":
            tokens = _FLOW_TOKEN.findall(line.text)[::-1]
            value = _flow(tokens)
            return UNKNOWN if tokens else value
        value, passage = _scalar(line.text), self._whole.passage
        if not isinstance(value.data, str) or not passage or value.data not in line.text:
            return value
        start = passage.start + line.start + line.text.index(value.data)
        place = passage._replace(start=start, end=start + len(value.data))
        snippet = Snippet(value.data, place, "bare-yaml" if value.data == line.text else "none")
        return Resolved(value.data, parts=(snippet,))


def _is_item(line: _YamlLine) -> bool:
    return line.text == "-" or line.text.startswith("- ")


def _entries(lines: list[_YamlLine], *, items: bool) -> list[list[_YamlLine]]:
    """Each key or item, with the lines below it. A list may stand level with its key."""
    entries: list[list[_YamlLine]] = []
    for line in lines:
        is_level = line.indent == lines[0].indent
        if line.indent < lines[0].indent or (is_level and items and not _is_item(line)):
            raise NotResolved
        if is_level and _is_item(line) == items:
            entries.append([])
        entries[-1].append(line)
    return entries


def _after(line: _YamlLine, offset: int) -> list[_YamlLine]:
    text = _ANCHOR.sub("", line.text[offset:].lstrip())
    skipped = len(line.text) - len(text)
    return [_YamlLine(line.indent + skipped, text, line.start + skipped)] if text else []


def _flow(tokens: list[str]) -> Resolved:
    """`[a, b]` or `{a: b}`. The tokens are in reverse, and are used up."""
    opener = tokens.pop()
    if opener not in ("[", "{"):
        return _scalar(opener)
    items, members = [], {}
    while tokens[-1] not in ("]", "}"):
        if opener == "[":
            items.append(_flow(tokens))
        else:
            key, colon = tokens.pop(), tokens.pop()
            members[_unquoted(key)] = _flow(tokens) if colon == ":" else UNKNOWN
        if tokens[-1] not in ("]", "}") and tokens.pop() != ",":
            raise NotResolved
    tokens.pop()
    return Resolved(items if opener == "[" else members)


def _scalar(text: str) -> Resolved:
    if re.fullmatch(_QUOTED, text):
        return Resolved(_unquoted(text))
    if text in _WORDS:
        return Resolved(_WORDS[text])
    if _NUMBER.fullmatch(text):
        return Resolved(Decimal(text))
    return UNKNOWN if _DOUBTFUL.fullmatch(text) or _SPECIAL.match(text) else Resolved(text)


def _unquoted(text: str) -> str:
    if text.startswith('"'):
        return str(json.loads(text))
    return text[1:-1].replace("''", "'") if text.startswith("'") else text
