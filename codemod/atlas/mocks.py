"""The mocks and overrides in `terraform test` files, which follow a converted resource."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from ..hcl.edit import code
from ..hcl.syntax.nodes import Attribute, Block, Body
from ..terraform.config.addresses import Address, address_of
from ..terraform.config.declarations import Declaration, Declarations
from ..terraform.config.module import SourceFile
from ..terraform.readers.flow.places import module_under_test
from ..terraform.readers.rewrite.draft import Conversion, Draft
from .cluster.reads.findings import TEST_VALUES
from .cluster.reads.shared_reads import UNCHANGED
from .cluster.schema import LEGACY
from .context import Context, mocks_atlas
from .states import Route


class _Holder(Struct, frozen=True):
    """A body that may hold mocks: a test file, a mock file, a `mock_provider` or a `run`."""

    file: SourceFile
    body: Body
    module: Declarations  # The one under test.
    provider: Block | None = None

    @property
    def mocks_atlas(self) -> bool:
        return self.provider is not None and mocks_atlas(self.provider, self.module)

    def mock(self, keyword: str, type: str) -> Block | None:
        blocks = self.body.blocks(f"mock_{keyword}")
        return next((each for each in blocks if [x.value for x in each.labels] == [type]), None)

    def targets(self, keyword: str) -> Iterator[tuple[Block, Address]]:
        for block in self.body.blocks(f"override_{keyword}"):
            target = block.body.attribute("target")
            if address := target and address_of(target.value, self.module):
                yield block, address

    def overrides(self, declaration: Declaration) -> Iterator[Block]:
        targets = self.targets(declaration.keyword)
        return (block for block, address in targets if address.declaration is declaration)


def update_tests(draft: Draft, conversion: Conversion, context: Context) -> None:
    declaration, holders = conversion.declaration, context.once(_holders)
    is_imported = declaration.type == LEGACY and not context.syntax.moves_between_types
    if holders and is_imported and declaration in declaration.module.all("resource"):
        warn_of_mocked_import(draft, conversion, Route(declaration.module, ()), context)
    for holder in holders:
        from .mock_values import MockValues

        for block in holder.overrides(declaration):
            values = MockValues(draft, [conversion], holder.file, context)
            values.take(_values(block))
            values.write(block, _values(block), "values")
        # One mock serves every declaration of its type, so the first of them edits it.
        peers = _peers(draft, conversion, holder) if _may_mock(holder, conversion, holders) else []
        if peers and peers[0] is conversion:
            _convert_mock(draft, peers, holder, context)


def warn_of_mocked_import(draft: Draft, heir: Conversion, route: Route, context: Context) -> None:
    """A mock provider refuses every import, unless the test overrides the resource."""
    declaration = heir.declaration
    names = {(heir.new_type, heir.new_name)}
    if draft.conversions.get(declaration) is heir:  # Its overrides follow it to the new type.
        names.add((declaration.type, declaration.name))
    holders = [each for each in context.once(_holders) if each.module is route.top]
    overriding = {
        holder.file
        for holder in holders
        for _, target in holder.targets("resource")
        if target.module is declaration.module and (target.type, target.name) in names
    }
    for holder in holders:
        if holder.mocks_atlas and holder.file not in overriding:
            message = (
                f"a mock provider cannot import {route.prefix}{heir.new_type}.{heir.new_name}:"
                " delete the import block once it is applied, and until then give the test an"
                " override_resource"
            )
            where = holder.file.locate_span(holder.body.start, holder.body.start + 1)
            draft.report(declaration, TEST_VALUES.at(where, message))


def has_old_mocks(conversion: Conversion, context: Context) -> bool:
    declaration = conversion.declaration
    for holder in context.once(_holders):
        from .mock_values import is_old_shape

        mock = holder.mock(declaration.keyword, declaration.type)
        for block in [*holder.overrides(declaration), *([mock] if mock else [])]:
            if (values := _values(block)) and is_old_shape(values.value, conversion.view):
                return True
    return False


def _convert_mock(
    draft: Draft, peers: Sequence[Conversion], holder: _Holder, context: Context
) -> None:
    from .mock_values import MockValues

    first = peers[0]
    keyword, old_type, new_type = first.declaration.keyword, first.declaration.type, first.new_type
    old, new = holder.mock(keyword, old_type), holder.mock(keyword, new_type)
    values = MockValues(draft, peers, holder.file, context)
    if new and new is not old:
        view = next((each.view for each in _of_type(draft, keyword, new_type)), None)
        values.take(_values(new), view or UNCHANGED)
    if old:
        values.take(_values(old))
    is_still_used = any(
        (each.keyword, each.type) == (keyword, old_type) and each not in draft.conversions
        for module in _reached(holder)
        for each in module.all(keyword)
    )
    if new:
        values.write(new, _values(new), "defaults")
        if old and old is not new and not is_still_used:
            values.editor(old).remove_item(holder.body, old)
    elif old and not is_still_used:
        values.write(old, _values(old), "defaults")
        values.editor(old).relabel(old.labels[0], new_type)
    elif (defaults := values.written()) and (place := old or holder.provider):
        header = code.join(f"mock_{keyword} ", code.string(new_type), " {")
        mock = code.lines(header, code.join("defaults = ", defaults), "}")
        if old:
            values.editor(old).insert_after(holder.body, old, mock, spaced=True)
        else:
            values.editor(place).append(holder.body, mock, spaced=bool(holder.body.items))


def _may_mock(holder: _Holder, conversion: Conversion, holders: Sequence[_Holder]) -> bool:
    """A mock in a provider's own block would hide the one in the files of its `source`."""
    keyword, types = conversion.declaration.keyword, (
        conversion.declaration.type,
        conversion.new_type,
    )
    if any(holder.mock(keyword, type) for type in types):
        return True
    files = (each for each in holders if each.module is holder.module and not each.provider)
    is_in_files = any(each.mock(keyword, type) for each in files for type in types)
    return holder.mocks_atlas and not (is_in_files and holder.body.attribute("source"))


def _peers(draft: Draft, conversion: Conversion, holder: _Holder) -> list[Conversion]:
    declaration, reached = conversion.declaration, _reached(holder)
    of_type = _of_type(draft, declaration.keyword, declaration.type)
    peers = [each for each in of_type if each.declaration.module in reached]
    # Where mocks of two types become one, the type that goes away edits both.
    is_joined = not conversion.is_renamed and any(
        each.is_renamed
        and each.new_type == declaration.type
        and each.declaration.module in reached
        and holder.mock(declaration.keyword, each.declaration.type)
        for each in draft.conversions.values()
    )
    return [] if is_joined else peers


def _of_type(draft: Draft, keyword: str, type: str) -> Iterator[Conversion]:
    for declaration, conversion in draft.conversions.items():
        is_dropped = declaration in draft.refusals or declaration in draft.withdrawn
        if (declaration.keyword, declaration.type) == (keyword, type) and not is_dropped:
            yield conversion


def _reached(holder: _Holder) -> list[Declarations]:
    """The modules that a test can run: its own, those that it names, and what they call."""
    modules = [holder.module]
    for module in modules:
        modules += [each for each in module.by_source.values() if each not in modules]
    return modules


def _holders(context: Context) -> list[_Holder]:
    holders = []
    for module, file in context.tests:
        holders.append(_Holder(file, file.document.body, module))
        for block in file.document.body.blocks("mock_provider"):
            holders.append(_Holder(file, block.body, module, block))
        for block in file.document.body.blocks("run"):
            holders.append(_Holder(file, block.body, module_under_test(block, module)))
    return holders


def _values(block: Block) -> Attribute | None:
    return block.body.attribute("defaults") or block.body.attribute("values")
