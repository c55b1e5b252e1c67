"""A conversion that gives a resource or data source another type."""

from ..terraform.config.declarations import Declaration
from ..terraform.readers.draft import Conversion, Draft
from ..terraform.readers.verb_conversion import relabel
from .context import Context


class Retype(Conversion):
    def __init__(self, declaration: Declaration, new_type: str, context: Context) -> None:
        super().__init__(declaration)
        self.context = context
        self.new_type, self.new_name = new_type, context.free_name(declaration, new_type)
        prefix = "data." if declaration.keyword == "data" else ""
        self.summary = f"{declaration.address} is now {prefix}{new_type}.{self.new_name}"

    def edit(self, draft: Draft) -> None:
        relabel(draft, self)
