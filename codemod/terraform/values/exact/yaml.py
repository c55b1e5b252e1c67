"""YAML as Terraform reads it: PyYAML finds the structure, and Terraform's rules type scalars."""

import re
from datetime import date

import yaml

from .errors import EvaluationError, Inexact, LimitExceeded
from .numbers import parse_number
from .passages import Origin, Passage, Quoting, Snippet
from .value import FALSE, NULL, TRUE, Value, number_of, object_of, string_of, tuple_of, unknown

_WORDS = {
    spelling: value
    for value, words in ((TRUE, "y yes on true"), (FALSE, "n no off false"), (NULL, "~ null"))
    for word in words.split()
    for spelling in (word, word.upper(), word.title())
}
_MAX_DEPTH = 200


def from_yaml(text: str, place: Passage | None) -> Value:
    """`place` is where the text is written, if its strings are to remember that."""
    if place and text.startswith("\ufeff"):
        place = Passage(place.file, place.start + 1, place.end)
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    reader = _Reader(place)
    try:
        for event in yaml.parse(text.removeprefix("\ufeff"), loader):
            reader.take(event)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise EvaluationError(f"this is not YAML: {error.problem} in line {line}") from None
    except yaml.YAMLError:
        raise EvaluationError("this text has a character that YAML does not allow") from None
    if len(reader.documents) != 1:
        raise EvaluationError("`yamldecode` needs exactly one document")
    return reader.documents[0]


class _Reader:
    def __init__(self, place: Passage | None) -> None:
        self.documents: list[Value] = []
        self._place = place
        self._anchors: dict[str, Value] = {}
        # The anchor and the contents so far of each collection that has not ended.
        self._open: list[tuple[str | None, list[Value]]] = [(None, self.documents)]

    def take(self, event: yaml.Event) -> None:
        if getattr(event, "tag", None) not in (None, "tag:yaml.org,2002:str"):
            raise Inexact
        if isinstance(event, yaml.ScalarEvent):
            self._add(event.anchor, self._scalar(event))
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise EvaluationError(f"the YAML has no anchor `{event.anchor}` before its alias")
            self._add(None, self._anchors[event.anchor])
        elif isinstance(event, yaml.CollectionStartEvent):
            self._open.append((event.anchor, []))
            if len(self._open) > _MAX_DEPTH:
                raise LimitExceeded(f"the YAML nests deeper than the limit of {_MAX_DEPTH} levels")
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, contents = self._open.pop()
            is_list = isinstance(event, yaml.SequenceEndEvent)
            self._add(anchor, tuple_of(contents) if is_list else _mapping(contents))

    def _add(self, anchor: str | None, value: Value) -> None:
        self._open[-1][1].append(value)
        if anchor:
            self._anchors[anchor] = value

    def _scalar(self, event: yaml.ScalarEvent) -> Value:
        is_bare = not event.style
        value = _typed(event.value) if is_bare and not event.tag else string_of(event.value)
        if not (self._place and event.start_mark and event.end_mark and value.data == event.value):
            return value
        file, offset = self._place.file, self._place.start
        start = file.text.rfind(
            value.data, offset + event.start_mark.index, offset + event.end_mark.index
        )
        if start < 0:
            return value
        quoting: Quoting = "bare-yaml" if is_bare else "none"
        snippet = Snippet(value.data, Passage(file, start, start + len(value.data)), quoting)
        return value.written_at(Origin(parts=(snippet,)))


def _mapping(contents: list[Value]) -> Value:
    """A later key wins, also one that `<<` brings in."""
    members: dict[str, Value] = {}
    for key, value in zip(contents[::2], contents[1::2], strict=True):
        if key.string is None or (key.data == "<<" and not value.is_mapping):
            raise EvaluationError("a YAML key must be text, and `<<` takes one mapping")
        members |= value.members if key.data == "<<" else {key.string: value}
    return object_of(members)


def _typed(text: str) -> Value:
    if not text or text in _WORDS:
        return _WORDS.get(text, NULL)
    if text[0] not in "+-.0123456789":
        return string_of(text)
    if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", text, re.ASCII):
        return number_of(parse_number(text))
    if re.fullmatch(r"0o[0-7]{1,20}|0x[0-9a-fA-F]{1,15}", text):
        return number_of(int(text, 0))
    if day := re.fullmatch(r"(\d{4})-(\d\d?)-(\d\d?)", text, re.ASCII):
        try:
            return string_of(f"{date(*map(int, day.groups()))}T00:00:00Z")
        except ValueError:
            return string_of(text)
    is_respelled_time = re.match(r"\d{4}-\d\d?-\d\d?[Tt ]\d", text) and not re.fullmatch(
        r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", text
    )
    # Terraform 1.8 reads `1_000` and `-0x1` as numbers, and later releases read them as text.
    is_disputed = re.fullmatch(r"[+-]?(\d[\d_]*|0o[0-7_]+|0x[0-9a-fA-F_]+)", text, re.ASCII)
    if is_respelled_time or is_disputed or re.fullmatch(r"(?i)[+-]?\.(inf|nan)", text):
        return unknown("yamldecode", string_of(text), may_be_null=False)
    return string_of(text)
