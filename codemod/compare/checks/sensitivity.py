"""A variable that loses `sensitive` shows its value in each output and plan that it reaches.

So does the output of a called module.
"""

from collections.abc import Iterator

from ...terraform.config.declarations import Declaration
from ..differences import Aspect, Checked, Difference
from ..evaluation.addresses import spelled
from ..evaluation.arguments import Place
from ..evaluation.sides import Side, header_of


def is_declared_sensitive(declaration: Declaration) -> bool:
    texts = (each.file.document.source(each.block) for each in declaration.definitions)
    # A look inside would parse a block that nothing else needs.
    found = any("sensitive" in text for text in texts) and declaration.argument("sensitive")
    return bool(found and Place(*found).text.strip('"') != "false")


def exposed_values(old: Side, new: Side) -> Iterator[Checked]:
    """In each module once, however many instances it has."""
    paired = {
        (before.module, new.instances[address].module, before is old.root): address
        for address, before in reversed(old.instances.items())
        if address in new.instances
    }
    for (before, after, is_root), address in paired.items():
        # The outputs of a root are compared as readers.
        for was in before.all("variable", *(() if is_root else ("output",))):
            now = after.find(was.keyword, was.name)
            if now and is_declared_sensitive(was) and not is_declared_sensitive(now):
                name = f"{'var' if was.keyword == 'variable' else 'output'}.{was.name}"
                subject = f"{spelled(address)}.{name}" if address else name
                words = "was declared sensitive", "is no longer"
                places = header_of(was), header_of(now)
                yield Checked(
                    subject, [Difference(Aspect.PROTECTION, subject, *words, *places, was)]
                )
