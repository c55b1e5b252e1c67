"""Functions that read the checkout."""

import os
import posixpath
import re
from functools import partial

from ..access import attribute
from ..convert import set_of
from ..errors import EvaluationError, Inexact
from ..evaluate import Context, Frame
from ..passages import HostFile, Origin, Passage, Snippet
from ..templates import parse_template
from ..types import STRING
from ..value import Value, string_of
from .table import Anything, SetValue, function


@function
def file(context: Context, path: str) -> Value:
    found = context.files.read(_absolute(context, path))
    return context.files.once(_text_of, found, context.keeps_origins)


@function
def fileexists(context: Context, path: str) -> bool:
    return context.files.is_file(_absolute(context, path))


@function
def fileset(context: Context, folder: str, pattern: str) -> SetValue:
    steps = posixpath.normpath(pattern).split("/")
    fixed = next(
        (n for n, step in enumerate(steps) if re.search(r"[*?[{\\]", step)), len(steps) - 1
    )
    prefix, rest = "".join(f"{step}/" for step in steps[:fixed]), "/".join(steps[fixed:])
    depth = None if "**" in rest else rest.count("/")
    names = context.files.listing(_absolute(context, f"{folder}/{prefix}"), depth)
    matches = _glob(rest).fullmatch
    return set_of((string_of(prefix + name) for name in names if matches(name)), STRING)


@function
def templatefile(context: Context, path: str, names: Anything) -> Value:
    if names.is_known and not names.is_mapping:
        raise EvaluationError("the variables of a template must be a map")

    found = context.files.read(_absolute(context, path))
    template = context.files.once(parse_template, found.text)
    return (
        Frame(found, partial(attribute, names), context)
        .evaluate(template)
        .marked(names.has_sensitive)
    )


def _absolute(context: Context, path: str) -> str:
    if path.startswith("~"):
        raise Inexact
    return os.path.abspath(os.path.join(context.folder, path))


def _text_of(found: HostFile, keeps_origin: bool) -> Value:
    value = string_of(found.text)
    if not keeps_origin or value.data != found.text:
        return value
    whole = Snippet(found.text, Passage(found, 0, len(found.text)))
    return value.written_at(Origin(parts=(whole,)))


def _glob(pattern: str) -> re.Pattern[str]:
    meanings = {"**/": "(?:[^/]+/)*", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    meanings |= {"{": "(?:", "}": ")"} if "{" in pattern else {}
    pieces, depth = [], 0
    for token in re.findall(r"(?s)(?<![^/])\*\*(?:/|$)|\[[^\]]+\]|\\.|.", pattern):
        depth += (token == "{") - (token == "}")
        if token == "," and depth > 0:
            pieces.append("|")
        elif re.fullmatch(r"\[\^?[\w-]+\]", token):
            pieces.append(f"(?!/){token}")
        elif token.startswith("["):
            raise Inexact
        else:
            pieces.append(meanings.get(token) or re.escape(token[-1]))
    try:
        return re.compile("".join(pieces))
    except re.error:
        raise Inexact from None
