"""The uses that belong to no declaration: calls of functions, and names in JSON files."""

import re
from collections.abc import Iterator

from ..findings import Finding, Location, Severity
from ..hcl.nodes import Call, Node
from ..terraform.config.declarations import Declarations
from ..terraform.dumps.schema import Category
from .diff import Diff, Pair
from .findings import JSON_NOT_CHECKED
from .judge import judge
from .targets import Providers


def function_findings(module: Declarations, diff: Diff) -> Iterator[Finding]:
    providers = Providers(module, diff)
    for file in module.source.files:
        for node in file.document.body.walk() if "::" in file.document.text else ():
            if isinstance(node, Call) and (pair := _function(node, providers)):
                where = file.locate(Node(node.start, node.start + len(node.name)))
                yield from (found.at(where) for found in judge(pair))


def _function(call: Call, providers: Providers) -> Pair | None:
    match call.name.split("::"):
        case ["provider", local_name, name]:
            return providers.pair(local_name, Category.FUNCTION, name)
    return None


def json_findings(module: Declarations, diff: Diff) -> Iterator[Finding]:
    for path, text in module.source.json_files.items():
        offsets: dict[str, int] = {}
        for word in re.finditer(r"[\w-]+", text):
            offsets.setdefault(word[0], word.start())
        named = (root for root in diff.types.values() if root.path[0] in offsets)
        for name in dict.fromkeys(root.path[0] for root in named if _has_errors(root)):
            where = Location(path, text.count("\n", 0, offsets[name]) + 1)
            yield JSON_NOT_CHECKED.at(where, f"`{name}` has breaks, and is named here")


def _has_errors(root: Pair) -> bool:
    breaks = (found for pair in root.walk() for found in judge(pair))
    return any(found.kind.severity is Severity.ERROR for found in breaks)
