"""Makes every conversion that can be made whole, and drops the others."""

from collections.abc import Callable, Iterable, Sequence

from ...findings import Finding
from ...hcl.nodes import Node
from ..config.declarations import Declaration, Declarations
from ..config.refusal import Refusal
from ..values.evaluate import Evaluator
from .draft import Conversion, Draft
from .rewriter import Readers
from .traces import Site


def converge(
    modules: Sequence[Declarations],
    conversions: Iterable[Conversion],
    evaluator: Evaluator,
    review: Callable[[Draft], None] | None = None,
) -> tuple[Draft, dict[Declaration, list[Finding]]]:
    """The final draft, and why each conversion that is not in it was refused.

    `review` sees each finished draft, and may refuse more.
    """
    pending = {conversion.declaration: conversion for conversion in conversions}
    refused: dict[Declaration, list[Finding]] = {}
    sites: dict[Node, Site] = {}
    while True:
        draft = Draft(pending, evaluator)
        decided = _decisions(sites)
        if pending:
            Readers(draft, sites).rewrite(modules)
        if _decisions(sites) != decided:
            continue
        for declaration, conversion in pending.items():
            try:
                conversion.edit(draft)
            except Refusal as refusal:
                draft.refuse(declaration, refusal.finding)
        if review:
            review(draft)
        if not draft.refusals:
            return draft, refused
        refused |= draft.refusals
        pending = {key: value for key, value in pending.items() if key not in refused}
        sites.clear()


def _decisions(sites: dict[Node, Site]) -> int:
    """Decisions are only ever added, so counting them shows whether there is a new one."""
    return sum(site.restore + site.restore_all for site in sites.values())
