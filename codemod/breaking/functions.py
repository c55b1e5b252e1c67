"""Calls of a provider's functions, which belong to no declaration."""

from collections.abc import Iterator

from ..findings import Finding
from ..hcl.syntax.nodes import Call, Node
from ..terraform.config.declarations import Declarations
from ..terraform.dumps.schema import Category
from .diff import Diff, Pair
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
