"""Spoils a right rewrite in one place, to show that the comparison can fail.

Some spoils change nothing, such as dropping a guard that no input needs. Only a judge can tell.
"""

import argparse
import random
import shutil
import subprocess
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from tf_migrate import Options, rewrite
from tf_migrate.hcl.syntax import nodes
from tf_migrate.hcl.syntax.parser import parse
from tf_migrate.migration.comparison import Tree, compare

GUARDS = ("coalesce", "format", "reverse", "distinct", "replace", "try", "tonumber")
OTHER_READS = {
    "standard_srv": "standard",
    "standard": "private",
    "cluster_id": "name",
    "electable_specs": "read_only_specs",
    "zone_id": "external_id",
}


class Spoil(NamedTuple):
    kind: str
    path: Path
    start: int
    end: int
    text: str

    def apply(self):
        text = self.path.read_bytes().decode()
        self.path.write_bytes((text[: self.start] + self.text + text[self.end :]).encode())


def edits(node, source):
    """Each is a kind, and the text to put in place of the node."""
    match node:
        case nodes.Number(text=text) if text.isdigit():
            yield "number", str(int(text) + 1)
        case nodes.Keyword(value=bool(value)):
            yield "flag", str(not value).lower()
        case nodes.Template(parts=[nodes.Text(value=text)], heredoc=False) if text.isalnum():
            yield "text", f'"{text}0"'
        case nodes.GetAttr(name=name) if name in OTHER_READS:
            yield "read", f".{OTHER_READS[name]}"
        case nodes.Conditional():
            yield "guard", source(node.then)
            yield "guard", source(node.otherwise)
        case nodes.Call(name=name, arguments=arguments) if name in GUARDS:
            yield "guard", source(arguments[-1 if name == "format" else 0])
        case nodes.ObjectItem():
            yield "misspelt key", f"{source(node.key)}s = {source(node.value)}"
        case nodes.Tuple(items=[first, second, *rest]):
            yield "order", _listed([second, first, *rest], source)
            yield "lost item", _listed([second, *rest], source)
        case nodes.Attribute():
            yield "lost argument", ""
        case nodes.Block(name="moved" | "lifecycle"):
            yield "lost block", ""


def _listed(items, source):
    return "[" + ", ".join(map(source, items)) + "]"


def spoils(files):
    """In the blocks that a rewrite changed or added."""
    for file in files:
        document = parse(file.after)
        for block in document.body.blocks("resource", "locals", "output", "moved"):
            if document.source(block) not in file.before:
                for node in block.walk():
                    for kind, text in edits(node, document.source):
                        yield Spoil(kind, file.path, node.start, node.end, text)


def spoilt_copy(original, folder, seed):
    """Each kind is as likely as any other that the rewrite has a place for."""
    shutil.copytree(original, folder, copy_function=shutil.copyfile)
    for each in (folder, *folder.rglob("*")):
        each.chmod(each.stat().st_mode | 0o200)
    result = rewrite(folder, options=Options(assume_root=True), write=True)
    found = list(spoils(file for file in result.files if file.path.suffix == ".tf"))
    if result.has_errors or not found:
        return None
    chance = random.Random(seed)
    kind = chance.choice(sorted({each.kind for each in found}))
    spoil = chance.choice([each for each in found if each.kind == kind])
    spoil.apply()
    return spoil


def verdict(before, after):
    result = compare(*(Tree(each, [each], lambda at: str(at.line)) for each in (before, after)))
    return "differs" if result.has_errors else "unsure" if result.findings else "same"


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.compare.spoil", description=__doc__)
    parser.add_argument("folder", type=Path, help="gets each spoilt rewrite")
    parser.add_argument("count", type=int)
    parser.add_argument("originals", nargs="+", type=Path, help="1.x modules, taken in turn")
    parser.add_argument(
        "--judge",
        required=True,
        help="a program that takes BEFORE AFTER --target 2 --strict, and exits 0 if they mean the"
        " same and 1 if they differ",
    )
    arguments = parser.parse_args()
    counts = Counter()
    for seed in range(2 * arguments.count):
        before = arguments.originals[seed % len(arguments.originals)].resolve()
        after = arguments.folder.resolve() / f"{seed:03}" / before.name
        spoil = counts.total() < arguments.count and spoilt_copy(before, after, seed)
        if spoil:
            command = [arguments.judge, before, after, "--target", "2", "--strict"]
            status = subprocess.run(command, capture_output=True).returncode
            pair = {0: "same", 1: "differs"}.get(status, "failed"), verdict(before, after)
            counts[pair] += 1
            print(after, before, spoil.kind, "judge: {}, compare: {}".format(*pair), flush=True)
    for pair, count in sorted(counts.items()):
        print(count, "judge: {}, compare: {}".format(*pair))


if __name__ == "__main__":
    main()
