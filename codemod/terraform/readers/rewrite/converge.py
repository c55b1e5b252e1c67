"""Makes every conversion that can be made whole, and drops the others."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from ....findings import Finding
from ...blocks.locals import define_locals
from ...config.declarations import Declaration, Declarations
from ...config.refusal import Refusal
from ...values.evaluate import Evaluator
from .draft import Conversion, Draft
from .rewriter import Readers
from .sites import Restored


def converge(
    modules: Sequence[Declarations],
    conversions: Iterable[Conversion],
    evaluator: Evaluator,
    review: Callable[[Draft], None] | None = None,
) -> tuple[Draft, dict[Declaration, list[Finding]]]:
    """The final draft, and why each refused conversion is not in it.

    `review` sees each finished draft, and may refuse more.
    """
    pending = {conversion.declaration: conversion for conversion in conversions}
    refused: dict[Declaration, list[Finding]] = {}
    withdrawn: dict[Declaration, list[Finding]] = {}
    while True:
        draft = _with_readers(modules, pending, evaluator)
        for declaration, conversion in pending.items():
            try:
                conversion.edit(draft)
            except Refusal as refusal:
                draft.refuse(declaration, refusal.finding)
        if review:
            review(draft)
        if not draft.refusals and not draft.withdrawn:
            draft.withdrawn = withdrawn
            define_locals(draft.editors, modules)
            return draft, refused
        withdrawn |= draft.withdrawn
        refused |= {key: why for key, why in draft.refusals.items() if key not in withdrawn}
        pending = {k: v for k, v in pending.items() if k not in refused and k not in withdrawn}


def _with_readers(
    modules: Sequence[Declarations], pending: Mapping[Declaration, Conversion], evaluator: Evaluator
) -> Draft:
    """Rewrite the readers until a pass asks to rebuild nothing more than it was given."""
    restored: Restored = {}
    while True:
        draft = Draft(pending, evaluator, restored)
        if pending:
            Readers(draft, modules).rewrite()
        if (wanted := draft.sites.wanted()) == restored:
            return draft
        restored = wanted
