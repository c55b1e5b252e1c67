"""Leads from a line that Terramate generated to the line of its own files that gives it."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from ...findings import Finding, Kind, Location, Severity
from ...terraform.config.frozen import GeneratedBy
from ...terraform.config.module import Module
from ...terraform.config.refusal import FROZEN_FILE
from .. import files
from .gitignore import top_of, unignored_files

GENERATED_BY_TERRAMATE = Kind(
    "generated-by-terramate",
    Severity.ERROR,
    "The change needs an edit in a file that Terramate generates from this line.",
    'Make the change here, run `terramate generate`, and run again. A constraint becomes "~> 2.0".'
    " To see what a resource becomes, rewrite a copy of the generated file without its first line.",
)
_SUFFIXES = (".tm.hcl", ".tm")


class TerramateSources:
    """Each checkout is searched once."""

    def __init__(self, given: Sequence[Path]) -> None:
        self._given = given
        self._found: dict[Path, dict[Path, dict[Path, list[str]]]] = {}

    def traced(self, findings: list[Finding], modules: Sequence[Module]) -> list[Finding]:
        """Moves each finding in a generated file to the line that gives its text."""
        own = (file for module in modules for file in module.files)
        generated = {file.path: file for file in own if isinstance(file.frozen, GeneratedBy)}

        def moved(finding: Finding) -> Finding:
            where = finding.location
            if where.path not in generated:
                return finding
            line = generated[where.path].document.text.split("\n")[where.line - 1]
            origin = _origin(line, where.path.name, list(self._nearest_first(where.path.parent)))
            kind = GENERATED_BY_TERRAMATE if finding.kind is FROZEN_FILE else finding.kind
            return replace(finding, kind=kind, location=origin or where)

        return list(map(moved, findings))

    def _nearest_first(self, stack: Path) -> Iterator[tuple[Path, list[str]]]:
        """A stack inherits from the folders above it, which may import files from anywhere."""
        top = top_of(stack, self._given)
        if top not in self._found:
            self._found[top] = {}
            for path in map(Path, sorted(unignored_files(str(top), _may_hold_sources))):
                lines = files.rough_text(str(path)).split("\n")
                self._found[top].setdefault(path.parent, {})[path] = lines
        by_folder, above = self._found[top], (stack, *stack.parents)
        inherited = [each for folder in above for each in by_folder.get(folder, {}).items()]
        yield from inherited
        for path, lines in inherited:
            for source in re.findall(r'import\s*\{\s*source\s*=\s*"([^"]+)"', "\n".join(lines)):
                base = top if source.startswith("/") else path.parent
                pattern = Path(os.path.normpath(base / source.lstrip("/")))
                imported = by_folder.get(pattern.parent, {}).items()
                yield from (each for each in imported if each[0].match(pattern.name))


def _may_hold_sources(entry: os.DirEntry[str]) -> bool:
    return entry.name.endswith(_SUFFIXES) or (entry.is_dir() and not entry.name.startswith("."))


def _origin(line: str, name: str, sources: Sequence[tuple[Path, list[str]]]) -> Location | None:
    """The same line in the block that generates the file, else its value, else that block."""
    everywhere = [
        (Location(path, number, 1), "".join(text.split()))
        for path, lines in sources
        for number, text in enumerate(lines, 1)
        if not text.lstrip().startswith(("#", "//"))
    ]
    header = next((at for at, text in everywhere if f'generate_hcl"{name}"' in text), None)
    below = [(at, text) for at, text in everywhere if header and at.path == header.path]
    same = (at for at, text in below if text == "".join(line.split()))
    value = re.search(r'=\s*("[^"]+")\s*,?\s*$', line)
    quoted = "".join(value[1].split()) if value else None
    holding = [(at, text) for at, text in everywhere if quoted and quoted in text]
    named = (at for at, text in holding if "atlas" in text.lower() or "mongo" in text.lower())
    return next(same, None) or next(named, None) or next((at for at, _ in holding), header)
