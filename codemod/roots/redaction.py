"""Keeps the values of `backend-config` out of messages. They often include credentials."""

import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

from ..workspace.files import text_or_none
from .inherited_flags import inherited_flags
from .root import Root

_HIDDEN = "(hidden)"
# The parts of an address that are shorter are words such as "http" and "api".
_SHORTEST_PART = 6


def without_backend_values(text: str, root: Root) -> str:
    # Terragrunt repeats the command that failed, with the settings of its `remote_state`.
    text = re.sub(r"(-backend-config=[\w-]+=)\S+", rf"\1{_HIDDEN}", text)
    spellings = {each for value in _values(root) for each in _spellings(value) if each.strip()}
    if not spellings:
        return text
    # Terraform breaks long lines at their spaces.
    patterns = (r"\s+".join(map(re.escape, each.split())) for each in spellings)
    longest_first = "|".join(sorted(patterns, key=len, reverse=True))
    return re.sub(rf"(?<![A-Za-z0-9])(?:{longest_first})(?![A-Za-z0-9])", _HIDDEN, text)


def _values(root: Root) -> Iterator[str]:
    inherited = [value for name, value in inherited_flags("init") if name == "backend-config"]
    for setting in (*root.backend_config, *inherited):
        if "=" in setting:
            yield setting.partition("=")[2]
        else:  # Its file may not parse, and that is when Terraform quotes it.
            text = text_or_none(root.folder / setting) or ""
            yield from re.findall(r'"((?:[^"\\\n]|\\.)*)"(?!\s*[:=])', text)
            yield from re.findall(r"""(?m)=[ \t]*([^\s"{\[<]\S*)""", text)


def _spellings(value: str) -> Iterator[str]:
    """A backend may quote a value inside a URL, or quote only a part of one."""
    yield from (value, quote(value), quote(value, safe=""), unquote(value))
    parts = re.split(r"[\s/:@?&=;]+", value)
    yield from (part for part in parts if len(part) >= _SHORTEST_PART)
