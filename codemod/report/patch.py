"""The patch that `git apply` takes."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..result import FileChange, Presence
from .colour import Colour, painter
from .differences import LineDifference, differences, split_lines
from .paths import root_of
from .wording import printable

_CONTEXT = 3
_COLOURS = {"+": Colour.GREEN, "-": Colour.RED, "@": Colour.CYAN}


def patch(files: Sequence[FileChange]) -> str:
    """Exact, for a pipe or a file. Write it as UTF-8 bytes, so that line endings survive."""
    return "".join(line for header, body in _sections(files) for line in (*header, *body))


def preview(files: Sequence[FileChange], *, colour: bool) -> str:
    """The same patch for a terminal, where control characters must not act."""
    paint = painter(colour)
    lines = []
    for header, body in _sections(files):
        lines += [paint(Colour.BOLD, readable(line)) for line in header]
        for line in map(readable, body):
            lines.append(paint(_COLOURS[line[0]], line) if line[0] in _COLOURS else line)
    return "".join(f"{line}\n" for line in lines)


def readable(line: str) -> str:
    return printable(line.removesuffix("\n").removesuffix("\r"))


def hunks(file: FileChange) -> Iterator[str]:
    """The lines of one file's patch that follow its header."""
    old, new = split_lines(file.before), split_lines(file.after)
    for group in _neighbours(differences(old, new)):
        first, last = group[0], group[-1]
        lead, trail = min(_CONTEXT, first.old.start), min(_CONTEXT, len(old) - last.old.stop)
        old_span = _span(first.old.start - lead, last.old.stop + trail)
        new_span = _span(first.new.start - lead, last.new.stop + trail)
        yield f"@@ -{old_span} +{new_span} @@\n"
        position = first.old.start - lead
        for gone, come in group:
            yield from _marked(" ", old[position : gone.start])
            yield from _marked("-", old[gone.start : gone.stop])
            yield from _marked("+", new[come.start : come.stop])
            position = gone.stop
        yield from _marked(" ", old[position : position + trail])


def _sections(files: Sequence[FileChange]) -> Iterator[tuple[list[str], Iterator[str]]]:
    if not files:
        return
    # git refuses to patch through a symbolic link, so name the file behind it.
    paths = [file.path.resolve() for file in files]
    root = root_of(paths)
    is_elsewhere = not Path.cwd().is_relative_to(root)
    if is_elsewhere and any(path.relative_to(root).exists() for path in paths):
        # Applied here, those names would patch other files.
        root = Path(os.path.commonpath([root, Path.cwd()]))
    # Given `diff --git` lines, git silently skips files outside the working directory. That would
    # be half a migration. Without them it refuses the whole patch until it is run from the root.
    applies_here = all(path.is_relative_to(Path.cwd()) for path in paths)
    for file, path in zip(files, paths, strict=True):
        name = path.relative_to(root).as_posix()
        old, new = _quoted(f"a/{name}"), _quoted(f"b/{name}")
        header = [f"diff --git {old} {new}\n"] if applies_here else []
        mode = "100755" if (file.mode or 0) & 0o100 else "100644"
        if file.presence is Presence.NEW:
            header, old = header and [*header, f"new file mode {mode}\n"], "/dev/null"
        elif file.presence is Presence.GONE:
            header, new = header and [*header, f"deleted file mode {mode}\n"], "/dev/null"
        names = [f"--- {old}\n", f"+++ {new}\n"] if file.before or file.after else []
        yield [*header, *names], hunks(file)


def _quoted(name: str) -> str:
    """In git's C style, unless the name is plain ASCII."""
    spelt = "".join(
        chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\' else f"\\{byte:03o}"
        for byte in os.fsencode(name)
    )
    return name if spelt == name and " " not in name else f'"{spelt}"'


def _neighbours(found: list[LineDifference]) -> list[list[LineDifference]]:
    """Differences whose context would touch share a hunk."""
    groups: list[list[LineDifference]] = []
    for difference in found:
        if groups and difference.old.start - groups[-1][-1].old.stop <= 2 * _CONTEXT:
            groups[-1].append(difference)
        else:
            groups.append([difference])
    return groups


def _span(start: int, stop: int) -> str:
    # An empty span is numbered after the line that comes before it.
    return f"{start + 1 if stop > start else start},{stop - start}"


def _marked(mark: str, lines: list[str]) -> Iterator[str]:
    for line in lines:
        if line.endswith("\n"):
            yield mark + line
        else:
            yield f"{mark}{line}\n"
            yield "\\ No newline at end of file\n"
