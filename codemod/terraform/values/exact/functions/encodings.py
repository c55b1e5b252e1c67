"""JSON, YAML, CSV and other encodings. Each library is imported only when it is needed."""

import re
from collections.abc import Callable
from typing import Any

from ..convert import list_of
from ..errors import EvaluationError, Inexact
from ..files import decoded
from ..numbers import parse_number
from ..operators import required
from ..passages import Snippet
from ..types import STRING, object_type
from ..value import Value, from_plain, string_of
from .table import Anything, function


@function
def jsonencode(value: Anything) -> Value:
    from json import dumps

    def quoted(text: str) -> str:
        plain = dumps(text, ensure_ascii=False)
        return re.sub("[<>&\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", plain)

    def encoded(each: Value) -> str:
        if each.is_mapping:
            return "{" + ",".join(f"{quoted(k.data)}:{encoded(v)}" for k, v in each.pairs()) + "}"
        if each.is_sequence:
            return "[" + ",".join(map(encoded, each.items)) + "]"
        return quoted(each.data) if isinstance(each.data, str) else each.string or "null"

    if not value.is_wholly_known:
        raise Inexact
    return string_of(encoded(value)).marked(value.has_sensitive)


@function
def jsondecode(text: str) -> Value:
    return decoded(_from_json, text)


@function
def yamldecode(source: Value) -> Value:
    from ..yaml import from_yaml

    whole = source.parts[0] if len(source.parts) == 1 else None
    is_in_place = isinstance(whole, Snippet) and whole.quoting == "none"
    passage = whole.passage if whole and is_in_place else None
    return decoded(from_yaml, required(source, STRING).data, passage)


@function
def csvdecode(text: str) -> Value:
    return decoded(_from_csv, text)


@function
def base64encode(text: str) -> str:
    from base64 import b64encode

    return b64encode(text.encode()).decode()


@function
def base64decode(text: str) -> str:
    from base64 import b64decode

    try:
        return b64decode(re.sub("[\r\n]", "", text), validate=True).decode()
    except ValueError:
        raise EvaluationError("this is not UTF-8 text in Base64") from None


@function
def urlencode(text: str) -> str:
    from urllib.parse import quote_plus

    return quote_plus(text)


@function
def base64sha256(text: str) -> str:
    from base64 import b64encode
    from hashlib import sha256

    return b64encode(sha256(text.encode()).digest()).decode()


def _digest(algorithm: str) -> Callable[[str], str]:
    def digest(text: str) -> str:
        from hashlib import new

        return new(algorithm, text.encode(), usedforsecurity=False).hexdigest()

    digest.__name__ = algorithm
    return digest


for _algorithm in ("md5", "sha1", "sha256", "sha512"):
    function(_digest(_algorithm))


def _from_json(text: str) -> Value:
    from json import JSONDecodeError, loads

    def refuse(word: str) -> Any:
        raise EvaluationError(f"`{word}` is not JSON")

    if re.search(r"(?i)\\ud[89a-f]", text):
        raise Inexact  # Half of a surrogate pair would not be text.
    try:
        data = loads(text, parse_int=parse_number, parse_float=parse_number, parse_constant=refuse)
    except JSONDecodeError as error:
        raise EvaluationError(f"this is not JSON: {error.msg} in line {error.lineno}") from None
    return from_plain(data)


def _from_csv(text: str) -> Value:
    import csv
    import io

    if '"' in re.sub(r'(?<![^,\n])"[^"]*(""[^"]*)*"', "", text):
        raise EvaluationError("in CSV, a quote may stand only in a quoted field")
    try:
        rows = [
            row for row in csv.reader(io.StringIO(text.replace("\r\n", "\n")), strict=True) if row
        ]
    except csv.Error:
        raise Inexact from None
    if not rows or len(set(rows[0])) < len(rows[0]) or any(len(r) != len(rows[0]) for r in rows):
        raise EvaluationError("CSV needs a header of distinct names, and rows of that length")
    records = (from_plain(dict(zip(rows[0], row, strict=True))) for row in rows[1:])
    return list_of(records, object_type(dict.fromkeys(rows[0], STRING)))
