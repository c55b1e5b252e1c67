"""The stand-in values that `terraform test` files give to a converted resource."""

from collections.abc import Iterator, Sequence

from ..hcl import code
from ..hcl.nodes import Block, Body, Object, Tuple
from ..terraform.config.addresses import address_of
from ..terraform.config.declarations import Declarations
from ..terraform.config.literals import literal_string
from ..terraform.config.module import SourceFile
from ..terraform.readers.draft import Conversion, Draft
from ..terraform.readers.rewriter import module_under_test
from ..terraform.readers.views import Single, Unreadable
from .cluster.read_findings import TEST_VALUES

_SUFFIXES = {"resource": "_resource", "data": "_data"}


def convert_mocks(draft: Draft, conversion: Conversion, modules: Sequence[Declarations]) -> None:
    declaration = conversion.declaration
    suffix = _SUFFIXES[declaration.keyword]
    for module in modules:
        for file in (file for file in module.source.files if file.is_test):
            for block, tested in _blocks(file.document.body, module):
                if block.name == "mock" + suffix:
                    is_about_it = [label.value for label in block.labels] == [declaration.type]
                    if is_about_it and conversion.is_renamed:
                        editor = draft.edit(declaration, file, file.locate(block))
                        editor.relabel(block.labels[0], conversion.new_type)
                else:
                    target = block.body.attribute("target")
                    address = target and address_of(target.value, tested)
                    is_about_it = bool(address and address.declaration is declaration)
                values = block.body.attribute("defaults") or block.body.attribute("values")
                if is_about_it and values and isinstance(values.value, Object):
                    _convert_values(draft, conversion, file, values.value)


def _blocks(body: Body, module: Declarations) -> Iterator[tuple[Block, Declarations]]:
    for block in body.blocks():
        yield block, module
        inner = module_under_test(block, module) if block.name == "run" else module
        yield from _blocks(block.body, inner)


def _convert_values(draft: Draft, conversion: Conversion, file: SourceFile, values: Object) -> None:
    sample = code.join("_")
    for item in values.items if conversion.view else ():
        name, where = literal_string(item.key), file.locate(item)
        try:
            reading = name and conversion.view and conversion.view.attribute(sample, name)
        except Unreadable:
            reading = None
        if name and reading and reading.code.text == sample.attr(name).text:
            if not isinstance(reading.view, Single):
                continue
            if isinstance(item.value, Tuple) and len(item.value.items) == 1:
                editor = draft.edit(conversion.declaration, file, where)
                editor.replace(item.value, editor.quote(item.value.items[0]))
                continue
        message = f"{conversion.new_type} has no {name} of this shape"
        draft.report(conversion.declaration, TEST_VALUES.at(where, message))
