"""What each file under rules/ declares as its `RULE`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from ..findings import Finding
from ..options import Options
from ..terraform.config.declarations import Declaration
from ..terraform.readers.rewrite.draft import Conversion, Draft
from .context import Context

if TYPE_CHECKING:
    from ..terraform.readers.rewrite.verb_conversion import Verb
    from .reimport import RenamedType

Convert = Callable[[Declaration, Context], Conversion | None]


class Rule(Struct, frozen=True, kw_only=True):
    order: int  # Lower numbers come first. The first rule with a conversion gets the resource.
    targets: tuple[int, ...] = (2,)
    verbs: Sequence["Verb"] = ()
    renamed_types: Sequence["RenamedType"] = ()  # Resources that are forgotten and imported again.
    # For what no verb can say. By type: "some_type" or "data.some_type".
    conversions: Mapping[str, Convert] = {}
    finds: Callable[[Context], Iterable[Conversion]] | None = None  # Of what is not declared.
    reports: Callable[[Context, Draft], Iterable[Finding]] | None = None
    # What to know about the move, said only in the run that makes it.
    advises: Callable[[Context], Iterable[Finding]] | None = None
    opt_in: bool = False  # Runs only when --select names it.
    joins_defaults: bool = False  # Selected alone, it runs beside the usual rules.
    after_migration: bool = False  # Edits what the target already reads, so it holds nothing back.

    # The catalogue takes these from the file's name and docstring.
    name: str = ""
    summary: str = ""
    description: str = ""

    def applies(self, options: Options) -> bool:
        """Whether its work is called for, even if the options then skip it."""
        return options.target in self.targets and (not self.opt_in or self.name in options.select)
