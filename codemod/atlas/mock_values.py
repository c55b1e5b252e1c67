"""The values of one mock or override, in the shape that Terraform takes for the new schema."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from ..findings import Location
from ..hcl.edit import code
from ..hcl.edit.code import Code
from ..hcl.edit.edits import Editor
from ..hcl.syntax.nodes import Attribute, Block, Expression, Object, Tuple
from ..terraform.config.literals import literal_string
from ..terraform.config.module import SourceFile
from ..terraform.readers.flow.views import Pairs, Record, Single, Unreadable, View
from ..terraform.readers.query.query import Read, find_reads
from ..terraform.readers.rewrite.draft import Conversion, Draft
from ..terraform.readers.rewrite.mock_literals import SAMPLE, Lost, MockLiteral, Steps, place_of
from .cluster.reads.findings import TEST_VALUES
from .cluster.schema import ADVANCED
from .context import Context
from .provider_schema import TESTED_RELEASE, fields_of

_CONTAINER = "container_id"
_STRINGS = ("standard", "standard_srv", "private", "private_srv")
_MOCKED_CONTAINER = code.string("0123456789abcdef01234567")


class MockValues:
    """`conversions` are those of the declarations that the mock stands in for."""

    def __init__(
        self,
        draft: Draft,
        conversions: Sequence[Conversion],
        file: SourceFile,
        context: Context,
    ) -> None:
        self._draft, self._conversions = draft, conversions
        self._file, self._context, self._in_blocks = file, context, context.syntax.in_blocks
        self._is_for_opentofu = context.uses_opentofu or ".tofutest" in file.path.suffixes
        self._first = conversions[0]
        self._literal = MockLiteral(self._spelled)
        self._taken = 0

    def take(self, values: Attribute | None, view: View | None = None) -> None:
        view = view or self._first.view
        if values and isinstance(values.value, Object):
            self._literal.take(values.value, view, self._draft.editor(self._file))
            self._taken += 1
        elif values and view and self._reads:
            message = f"{values.name} is not written out, so it keeps the old shape"
            self._draft.report(self._first.declaration, TEST_VALUES.at(self._at(values), message))

    def write(self, block: Block, values: Attribute | None, name: str) -> None:
        written = self.written()
        if written is None or not (self._literal.is_changed or self._taken > bool(values)):
            return
        if values is None:
            self.editor(block).append(block.body, code.join(f"{name} = ", written))
        elif isinstance(values.value, Object):
            self.editor(block).replace(values.value, written)

    def written(self) -> Code | None:
        """None if there is nothing to say."""
        self._add_containers()
        if self._is_for_opentofu:
            self._complete_strings()
        for lost in filter(self._matters, self._literal.lost):
            finding = TEST_VALUES.at(self._at(lost.node), self._explained(lost))
            self._draft.report(self._first.declaration, finding)
        return self._literal.written() if self._taken or self._literal.is_changed else None

    def editor(self, block: Block) -> Editor:
        editors = [
            self._draft.edit(c.declaration, self._file, self._at(block)) for c in self._conversions
        ]
        return editors[0]

    @cached_property
    def _reads(self) -> list[Read]:
        return find_reads(
            self._context.modules, [each.declaration for each in self._conversions]
        ).reads

    def _add_containers(self) -> None:
        """A mock made up the old string, but leaves the new map empty."""
        places = list(self._container_places())
        value = next(filter(None, map(self._literal.get, places)), _MOCKED_CONTAINER)
        for steps in places:
            if self._literal.get(steps) is None and self._literal.put(steps, value):
                self._literal.is_changed = True

    def _container_places(self) -> Iterator[Steps]:
        for conversion in self._conversions:
            view, own = conversion.view, conversion.declaration
            if isinstance(view, Record) and _CONTAINER in view.reads:
                steps = place_of(view.attribute(SAMPLE, _CONTAINER).code)
                is_read = any(r.declaration is own and r.path == (_CONTAINER,) for r in self._reads)
                yield from [steps] if steps and is_read else []

    def _spelled(self, steps: Steps) -> Steps | None:
        """A mock has one object for all the elements of a list that the configuration sets."""
        if not self._first.new_type.startswith(ADVANCED):
            return steps
        if self._is_for_opentofu:  # It takes only whole values, of what cannot be set.
            return None if steps[:1] in (("replication_specs",), ("results",)) else steps
        prefix = "data." if self._first.declaration.keyword == "data" else ""
        release = TESTED_RELEASE[self._context.options.target]
        fields = fields_of(prefix + self._first.new_type, release)
        spelled: list[str | int] = []
        for step in steps:
            spelled.append(step)
            facts = fields.get(tuple(each for each in spelled if isinstance(each, str)))
            if facts and facts.shape == "list" and facts.settable and isinstance(step, int):
                spelled.pop()
            elif facts and facts.shape == "list" and not facts.settable and not self._in_blocks:
                return None  # Terraform mocks a computed list of nested objects as an empty one.
        return tuple(spelled)

    def _complete_strings(self) -> None:
        strings: Steps = ("connection_strings", 0) if self._in_blocks else ("connection_strings",)
        if self._literal.is_changed and any(self._literal.get((*strings, n)) for n in _STRINGS):
            for name in _STRINGS:
                self._literal.put((*strings, name), code.string(""))
            self._literal.put((*strings, "private_endpoint"), code.tuple_of())

    def _matters(self, lost: Lost) -> bool:
        names = tuple(step for step in lost.old if isinstance(step, str))
        kept = self._literal.get(lost.new) if lost.new else None
        # mongo_uri is the start of the standard connection string.
        start = literal_string(lost.node) if names == ("mongo_uri",) else None
        if kept and start and str(kept.name).partition("/?")[0] == start:
            return False
        return any(read.names == names for read in self._reads)

    def _explained(self, lost: Lost) -> str:
        old = _shown(lost.old)
        if lost.new is None:
            return f"{old} is now worked out from other attributes, so this value is gone"
        if self._spelled(lost.new) is None:
            return f"{old} is now {_shown(lost.new)}, in a list that a mock always leaves empty"
        return f"{old} is now {_shown(lost.new)}, to which this mock gives another value"

    def _at(self, node: Attribute | Block | Expression) -> Location:
        return self._file.locate(node)


def is_old_shape(values: Expression, view: View | None) -> bool:
    """Whether it has a list where provider 2.x has an object or a map."""
    for item in values.items if view and isinstance(values, Object) else ():
        name = literal_string(item.key) or ""
        if isinstance(view, Record) and name in view.reads and isinstance(item.value, Tuple):
            with suppress(Unreadable):
                if isinstance(view.attribute(SAMPLE, name).view, Single | Pairs):
                    return True
    return False


def _shown(steps: Steps) -> str:
    return "".join(f"[{each}]" if isinstance(each, int) else f".{each}" for each in steps)[1:]
