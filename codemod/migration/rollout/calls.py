"""Points module calls and Terragrunt units at the folder beside the one that they name."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from ...hcl.edit import code
from ...hcl.syntax.parser import parse
from ...workspace.find.sources import is_local, replace_sources, source_key

MARK = "# Added by `tf-migrate rewrite --only`, and removed when the last root follows."
_ADDED_SOURCE = rf"(?m)^[ \t]*{re.escape(MARK)}\r?\n[ \t]*source[ \t]*=.*\n(?:\r?\n)?"
_EMPTY_BLOCK = r"(?m)^\r?\n^terraform \{\s*\}\r?\n"


class Turn(Struct, frozen=True):
    """From one folder to another beside it."""

    old: Path
    new: Path

    def of(self, path: Path) -> Path:
        return self.new / path.relative_to(self.old)

    def renamed(self, source: str) -> str | None:
        """The same spelling with the other folder's name, if it holds the name."""
        names = re.finditer(rf'(?<![^"/\\]){re.escape(self.old.name)}(?![^"/\\?])', source)
        last = max(names, key=re.Match.start, default=None)
        return last and source[: last.start()] + self.new.name + source[last.end() :]


def turn_calls(text: str, base: Path, turn_for: Callable[[Path], Turn | None]) -> str:
    """`base` is the folder that the sources start from."""

    def called_by(source: str) -> Path:
        return Path(os.path.normpath(base / source_key(source))).resolve()

    def turned(source: str) -> str:
        if not is_local(source) or not (turn := turn_for(called_by(source))):
            return source
        wanted, renamed = turn.of(called_by(source)), turn.renamed(source)
        if renamed and called_by(renamed) == wanted and not base.is_relative_to(turn.new):
            return renamed
        return _relative(wanted, base)

    return replace_sources(text, turned)


def turn_unit(text: str, folder: Path, source: str, turn: Turn) -> str | None:
    """The unit's own file, which wins over those that it includes. `source` is as worked out."""
    document = parse(text)
    block = next(iter(document.body.blocks("terraform")), None)
    if block and (attribute := block.body.attribute("source")):
        written = document.source(attribute.value)
        if not (new := turn.renamed(written)) and source.endswith(f"/{turn.old.name}"):
            suffix = turn.new.name.removeprefix(turn.old.name)
            new = (
                f'{written[:-1]}{suffix}"' if written.endswith('"') else f'"${{{written}}}{suffix}"'
            )
        return new and text[: attribute.value.start] + new + text[attribute.value.end :]

    # Terragrunt copies all that stands before a double slash, and the module may need it.
    top, slashes, below = source.removeprefix("file://").partition("//")
    if not (new := turn.renamed(_relative(folder / top, folder) + slashes + below)):
        return None
    lines = f"  {MARK}\n  source = {code.string(new).text}\n"
    if block is None:
        return appended(text, f"terraform {{\n{lines}}}\n")
    opening = text.find("\n", block.body.start, block.end) + 1
    return (
        text[:opening] + with_endings_of(text, lines + "\n") + text[opening:] if opening else None
    )


def turn_unit_back(text: str, turn: Turn) -> str:
    if re.search(_ADDED_SOURCE, text):
        return re.sub(_EMPTY_BLOCK, "", re.sub(_ADDED_SOURCE, "", text))
    document = parse(text)
    for block in document.body.blocks("terraform"):
        if attribute := block.body.attribute("source"):
            written = document.source(attribute.value)
            ending = turn.old.name.removeprefix(turn.new.name) + '"'
            if not (old := turn.renamed(written)) and written.endswith(ending):
                old = written.removesuffix(ending) + '"'
                old = wrapped[1] if (wrapped := re.fullmatch(r'(?s)"\$\{([^$]*)\}"', old)) else old
            return text[: attribute.value.start] + (old or written) + text[attribute.value.end :]
    return text


def appended(text: str, block: str) -> str:
    gap = "\n" if text.endswith("\n") else "\n\n"
    return text + with_endings_of(text, gap + block)


def with_endings_of(text: str, lines: str) -> str:
    return lines.replace("\n", "\r\n") if "\r\n" in text else lines


def _relative(path: Path, start: Path) -> str:
    name = Path(os.path.relpath(path, start)).as_posix()
    return name if is_local(name) else f"./{name}"
