"""Compares the parser and the layout with the real `terraform fmt`.

`python -m tests.fuzz.reference FOLDER` does so for every .tf file below a folder.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tf_migrate.hcl.syntax.errors import HclSyntaxError
from tf_migrate.hcl.syntax.lexer import tokenize
from tf_migrate.hcl.syntax.parser import parse

from ..hcl.formatting import format_text
from ..hcl.invariants import check_document

BATCH = 400
CRASHED = object()
# Terraform turns the BOM of an empty file into spaces. It also measures a few joiners and
# combining marks that follow no letter or emoji differently, which shifts an aligned comment.
# And it closes up `a.0 .1`, which no longer parses.
_KNOWN_DIFFERENCE = re.compile(
    r"\A\ufeff[ \t]*\Z|[$%{~\n][\u0301\u200d\U0001f3fd]|[\u1100-\u11ff]\u0301*\u200d"
    r"|[0-9][ \t]+\.[ \t]*([eE]-?)?[0-9]"
)


def terraform_fmt(texts):
    """For each text: its formatted form, None if Terraform refuses it, or CRASHED."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{index}.tf") for index in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text.encode())
        run = subprocess.run(
            ["terraform", "fmt", "-no-color", "-list=false"],
            cwd=folder,
            env=os.environ | {"CHECKPOINT_DISABLE": "1"},
            capture_output=True,
        )
        if run.returncode in (0, 2) and b"goroutine " not in run.stderr:
            refused = re.findall(rb"^  on (\d+\.tf) line ", run.stderr, re.MULTILINE)
            names = {name.decode() for name in refused}
            return [None if path.name in names else path.read_bytes().decode() for path in paths]
    if len(texts) == 1:
        return [CRASHED]
    middle = len(texts) // 2
    return terraform_fmt(texts[:middle]) + terraform_fmt(texts[middle:])


def compare(text, formatted):
    """Names how the two agree, or raises AssertionError."""
    if formatted is CRASHED:
        return "crashed Terraform"
    try:
        document = parse(text)
    except HclSyntaxError as error:
        assert formatted is None, f"refused a valid text: {error}"
        assert error.source_line in text.split("\n")[error.line - 1], "wrong source line"
        return "refused by both"
    assert formatted is not None, "accepted an invalid text"
    check_document(document)
    ours = format_text(text).removeprefix("\ufeff")
    assert _words(ours) == _words(text), "layout changed a token"
    # Terraform also quotes labels, unwraps "${x}" and ends the last line.
    rewritten = _words(formatted) != _words(text)
    if (format_text(formatted) if rewritten else ours) == formatted:
        return "rewritten by Terraform, whose layout is kept" if rewritten else "laid out the same"
    assert _KNOWN_DIFFERENCE.search(text), "laid out differently"
    return "laid out differently, as known"


def _words(text):
    return [source for _, source, _, _ in tokenize(text)]


def main(folder):
    paths = sorted(path for path in Path(folder).rglob("*.tf") if path.is_file())
    counts = Counter()
    for start in range(0, len(paths), BATCH):
        batch = paths[start : start + BATCH]
        texts = [path.read_bytes().decode(errors="replace") for path in batch]
        for path, text, formatted in zip(batch, texts, terraform_fmt(texts), strict=True):
            try:
                counts[compare(text, formatted)] += 1
            except AssertionError as error:
                counts["DISAGREED"] += 1
                print(f"{path}: {error}")
    for outcome, count in counts.most_common():
        print(f"{count:7} {outcome}")
    return 1 if counts["DISAGREED"] else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
