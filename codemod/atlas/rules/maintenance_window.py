"""Give a maintenance window the hour_of_day that is now required, and remove start_asap = false.

Without an hour, provider 1.x created the window at 0, and afterwards left the hour as Atlas had it.
Target 2 only.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/2.0.0-upgrade-guide.md
"""

from msgspec.structs import replace

from ...hcl.edit import code
from ...hcl.edit.comments import Comments, remark
from ...terraform.blocks.body_edits import BodyEditor
from ...terraform.blocks.members import Field, find_field
from ...terraform.config.declarations import Declaration
from ...terraform.config.refusal import Refusal
from ...terraform.readers.rewrite.draft import Draft
from ...terraform.readers.rewrite.verb_conversion import VerbConversion
from ...terraform.values.terms import literal, or_else
from ...terraform.verbs import drop_argument
from ..cluster.findings import ONLY_ATLAS_KNOWS
from ..context import Context
from ..left_to_atlas import ignore_too
from ..removals import REMOVED_ARGUMENT
from ..rule import Rule
from ..states import stored_instances

_WINDOW, _HOUR = "mongodbatlas_maintenance_window", "hour_of_day"
_FOR_A_NEW_WINDOW = "Only for a new window: Atlas keeps the hour that it has."


class _Window(VerbConversion):
    def __init__(self, declaration: Declaration, context: Context) -> None:
        verbs = [drop_argument(f"{_WINDOW}.start_asap", only_if=False)]
        super().__init__(declaration, verbs, context.free_name)
        self._is_on_2 = context.requires_2

    def edit(self, draft: Draft) -> None:
        super().edit(draft)
        *_, (_, _, members) = draft.layers(self.declaration)
        if not (hour := find_field(members, _HOUR)):
            self._leave_to_atlas(draft)
        elif None in hour.term.known.seen or self._may_get_null(hour):
            self._default_to_0(hour, draft)
        else:
            return
        self.summary = f"{self.declaration.address} has the {_HOUR} that provider 2.x requires"

    def _may_get_null(self, hour: Field) -> bool:
        known = hour.term.known
        return known.may_be_null and not known.is_complete and not self._is_on_2

    def _leave_to_atlas(self, draft: Draft) -> None:
        blocks = self.declaration.definitions
        block = next((b for b in reversed(blocks) if b.block.body.attribute(_HOUR)), blocks[0])
        editor, body = draft.edit(self.declaration, block.file, block.location), block.block.body
        why = Comments(beside=(remark(_FOR_A_NEW_WINDOW),))
        hour = why.around(code.join(f"{_HOUR} = 0"))
        if null := body.attribute(_HOUR):
            editor.replace_item(body, null, hour)
        elif day := body.attribute("day_of_week"):
            editor.insert_after(body, day, hour)
        else:
            editor.append(body, hour)
        self.given.add(_HOUR)
        ignore_too(draft, self.declaration, [_HOUR])

    def _default_to_0(self, hour: Field, draft: Draft) -> None:
        where, known = hour.origin.location, hour.term.known
        stored = {each.attributes.get(_HOUR) for each in stored_instances(self.declaration)}
        if others := (
            sorted(map(str, stored - {0, None, *known.numbers})) if None in known.seen else []
        ):
            message = (
                f"{_HOUR} is required now, and may be null: set it to {others[0]}, as in Atlas"
            )
            raise Refusal(REMOVED_ARGUMENT.at(where, message))
        block = next(each for each in self.declaration.definitions if each.file is hour.origin.file)
        body = BodyEditor(draft.edit(self.declaration, block.file, where), block.block.body)
        body.update(hour, replace(hour, term=or_else(hour.term, literal(0))))
        if not stored and None in known.seen:
            message = "where the hour is null and was changed in Atlas, the plan sets it back to 0"
            draft.report(self.declaration, ONLY_ATLAS_KNOWS.at(where, message))


RULE = Rule(order=70, conversions={_WINDOW: _Window})
