"""A conversion that gives a resource or data source another type."""

from ..terraform.config.declarations import Declaration
from ..terraform.config.literals import is_identifier
from ..terraform.config.refusal import INVALID_INPUT, Refusal
from ..terraform.readers.draft import Conversion, Draft
from .context import Context
from .findings import NAME_TAKEN
from .mocks import convert_mocks


class Retype(Conversion):
    def __init__(self, declaration: Declaration, new_type: str, context: Context) -> None:
        super().__init__(declaration)
        self.context = context
        self.new_type, self.new_name = new_type, context.free_name(declaration, new_type)
        prefix = "data." if declaration.keyword == "data" else ""
        self.summary = f"{declaration.address} is now {prefix}{new_type}.{self.new_name}"

    def edit(self, draft: Draft) -> None:
        declaration = self.declaration
        if not is_identifier(declaration.name):
            raise Refusal(INVALID_INPUT.at(declaration.location, "the name is not an identifier"))
        for definition in declaration.definitions:
            editor = draft.edit(declaration, definition.file, definition.location)
            editor.relabel(definition.block.labels[0], self.new_type)
            if self.new_name != declaration.name:
                editor.relabel(definition.block.labels[1], self.new_name)
        if self.new_name != declaration.name:
            message = f"{self.new_type}.{declaration.name} is taken, so this is {self.new_name}"
            draft.report(declaration, NAME_TAKEN.at(declaration.location, message))
        convert_mocks(draft, self, self.context.modules)
