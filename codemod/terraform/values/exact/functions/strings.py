"""Functions on text."""

import posixpath
import re

from .....hcl.edit.width import width
from ..errors import EvaluationError, Inexact, check_length
from .table import function


def characters(text: str) -> str:
    """The text, if each code point in it is one character to Terraform."""
    if width(text) != len(text):
        raise Inexact
    return text


@function
def lower(text: str) -> str:
    return _same_length(text, text.lower())


@function
def upper(text: str) -> str:
    return _same_length(text, text.upper())


@function
def title(text: str) -> str:
    if not text.isascii():
        raise Inexact
    return re.sub(r"\b\w", lambda found: found[0].upper(), text)


@function
def chomp(text: str) -> str:
    return text.rstrip("\r\n")


@function
def indent(spaces: int, text: str) -> str:
    if spaces < 0:
        raise EvaluationError("an indent cannot be negative")
    check_length(spaces * (text.count("\n") + 1))
    return text.replace("\n", "\n" + " " * spaces)


@function
def join(separator: str, first: list[str], *others: list[str]) -> str:
    texts = [text for each in (first, *others) for text in each]
    check_length(sum(len(separator) + len(text) for text in texts))
    return separator.join(texts)


@function
def split(separator: str, text: str) -> list[str]:
    return text.split(separator) if separator else list(text)


@function
def startswith(text: str, prefix: str) -> bool:
    return text.startswith(prefix)


@function
def endswith(text: str, suffix: str) -> bool:
    return text.endswith(suffix)


@function
def strcontains(text: str, part: str) -> bool:
    return part in text


@function
def strrev(text: str) -> str:
    return characters(text)[::-1]


@function
def substr(text: str, offset: int, length: int) -> str:
    if offset < 0 and length == 0:
        length = -1  # A quirk of Terraform's.
    return characters(text)[offset:][: length if length >= 0 else None]


@function
def trim(text: str, unwanted: str) -> str:
    return text.strip(unwanted)


@function
def trimprefix(text: str, prefix: str) -> str:
    return text.removeprefix(prefix)


@function
def trimsuffix(text: str, suffix: str) -> str:
    return text.removesuffix(suffix)


@function
def trimspace(text: str) -> str:
    return text.strip()


@function
def basename(path: str) -> str:
    return posixpath.basename(path.rstrip("/")) or ("/" if path else ".")


@function
def dirname(path: str) -> str:
    return posixpath.normpath(re.sub("/+", "/", posixpath.dirname(path)))


def _same_length(text: str, changed: str) -> str:
    """Terraform changes case one letter at a time, so it never turns ß into SS."""
    if len(changed) != len(text) or "Σ" in text:
        raise Inexact
    return changed
