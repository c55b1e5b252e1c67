"""What the conversions of the two cluster resources share."""

from abc import abstractmethod

from ...findings import Finding, Severity
from ...terraform.config.declarations import Declaration
from ...terraform.readers.rewrite.draft import Conversion, Draft
from ..context import Context
from .findings import FIRST_PLAN, NOT_IN_STATE, ONLY_ATLAS_KNOWS, SENSITIVE_MOVE
from .root_settings import Report

# The findings that foresee an update which changes nothing, and how to say so of the cluster.
_IDLE_UPDATES = {
    SENSITIVE_MOVE: "holds a sensitive value, whose mark is lost in the move",
    FIRST_PLAN: "is recorded anew in the state on provider 1.x",
}


class ClusterConversion(Conversion):
    is_expanded = False  # Whether a num_shards that may be above 1 goes.

    def __init__(self, declaration: Declaration, context: Context, *as_blocks: str) -> None:
        super().__init__(declaration)
        self.context, self.as_blocks = context, as_blocks
        self.preview = context.preview(declaration, *as_blocks)
        self.live = context.live(declaration, self.preview)

    @property
    def rules(self) -> tuple[str, ...]:
        return (self.rule, "num-shards") if self.is_expanded else (self.rule,)

    def edit(self, draft: Draft) -> None:
        found: list[Finding] = []
        self.convert(draft, found.append)
        if self.live.state_count and not self.live.clusters:
            message = f"the state has no {self.declaration.address}"
            found.append(NOT_IN_STATE.at(self.declaration.location, message))
        if kind := next((each.kind for each in found if each.kind in _IDLE_UPDATES), None):
            from .triggers import deferred_reads, fired_triggers

            cause = f"{self.declaration.address} {_IDLE_UPDATES[kind]}"
            for fired in fired_triggers(self.declaration, cause):
                draft.refuse(self.declaration, fired)
            for data in deferred_reads(self.declaration):
                message = f"{cause}, so this is read after its update, and what uses it may change"
                found.append(kind.at(data.location, message))
        for finding in self._with_one_doubt(list(dict.fromkeys(found))):
            draft.report(self.declaration, finding)

    @abstractmethod
    def convert(self, draft: Draft, report: Report) -> None: ...

    def _with_one_doubt(self, found: list[Finding]) -> list[Finding]:
        """What only Atlas can settle is one note on the cluster."""
        doubts = [f for f in found if f.severity is Severity.NOTE and f.kind.risks_plan]
        shown = [each for each in doubts if each.name not in self.context.options.ignore]
        if len(shown) < 2:
            return found
        message = "; ".join(each.message for each in shown)
        others = [finding for finding in found if finding not in doubts]
        return [*others, ONLY_ATLAS_KNOWS.at(self.declaration.location, message)]
