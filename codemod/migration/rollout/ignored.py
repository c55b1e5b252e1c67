"""Keeps git from ignoring what a stage adds, which a fresh clone needs.

The usual `.gitignore` for Terraform has `*_override.tf`.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...workspace.find.gitignore import would_ignore
from ...workspace.find.stages import OVERRIDE_FILE
from .calls import MARK, with_endings_of
from .copies import Copy
from .edits import Edits, on_disk

_RULES = ".gitignore"


def settle_exceptions(copies: Iterable[Copy], edits: Edits) -> Iterator[tuple[Path, str]]:
    """Each override and copy has its exceptions beside it. Yields each file with its change."""
    records = {copy.folder: copy.record for copy in copies}
    records |= {path: path for path in edits.texts if path.name == OVERRIDE_FILE}
    new = [path for path, text in edits.texts.items() if text is not None and on_disk(path) is None]
    ignored = would_ignore([*new, *(each.with_name(_RULES) for each in records)] if new else [])
    for added, record in records.items():
        rules = added.with_name(_RULES)
        before = edits.read(rules) or ""
        if edits.read(record) is None:
            text, message = _without(before, added.name), f"needs no exception for {added.name}"
        else:
            hidden = [p for p in ignored if p.is_relative_to(added) and rules not in ignored]
            text, message = _with(before, added, hidden), f"lets git see {added.name}"
        if text != before:
            edits.write(rules, text or None)
            yield rules, message


def _with(text: str, added: Path, hidden: Iterable[Path]) -> str:
    """Git does not look into an ignored folder, so those on the way need an exception too."""
    steps = {at for path in hidden for at in (path, *path.parents) if at.is_relative_to(added)}
    lines = (f"!/{_literal(at.relative_to(added.parent).as_posix())}" for at in sorted(steps))
    block = "".join(f"{line}\n" for line in lines if line not in text.splitlines())
    gap = "\n" if text else ""
    return text + with_endings_of(text, f"{gap}{MARK}\n{block}") if block else text


def _without(text: str, name: str) -> str:
    line = rf"!/{re.escape(_literal(name))}(?:/.*)?\r?\n"
    return re.sub(rf"(?:\A|\r?\n){re.escape(MARK)}\r?\n(?:{line})+", "", text)


def _literal(name: str) -> str:
    return re.sub(r"[\\*?\[ ]", r"\\\g<0>", name)
