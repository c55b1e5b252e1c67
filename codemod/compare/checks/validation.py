"""What `terraform validate` refuses, whatever the inputs are and whichever branch is taken."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from ...atlas.cluster.snapshot.model import REGIONS, SHARDS
from ...hcl.syntax.nodes import Expression, Variable
from ...needle import NEEDLE
from ...terraform.config.declarations import Declarations
from ...terraform.config.module import SourceFile
from ...terraform.config.scope import Scope, references
from ...terraform.values.exact.errors import NoValue
from ...terraform.values.exact.evaluate import Context, Frame
from ...terraform.values.exact.passages import HostFile
from ...terraform.values.exact.value import NULL, LazyMembers, Value, object_of, unknown
from ..differences import Aspect, Difference
from ..evaluation.addresses import name_in
from ..evaluation.arguments import Place
from ..evaluation.environments import Configuration
from ..evaluation.reach import is_cluster, references_in
from ..evaluation.sides import Version
from ..provider.forms import ADVANCED, DATA_TYPES, Form

_LATE = unknown("known only after the validation")
_Fault = tuple[str, str, Place]  # The address of a cluster, what is wrong, and where.


def invalid_code(old: Version, new: Version) -> Iterator[Difference]:
    faults = list(_faults(new))
    if not faults:
        return
    excused = {(address, message) for _, (address, message, _) in _faults(old)}
    code = old.configuration.code(old.environment.root)
    declared = [each for module in code for each in module.all() if is_cluster(each)]
    for module, (address, message, place) in faults:
        namesakes = [each for each in declared if each.name == address.rpartition(".")[2]]
        beside = [e for e in namesakes if e.module.source.folder == module.source.folder]
        if declared and (address, message) not in excused:
            about = (beside + namesakes + declared)[0]
            yield Difference(Aspect.CLUSTER, address, "", message, None, place, about)


def _faults(version: Version) -> Iterator[tuple[Declarations, _Fault]]:
    configuration = version.configuration
    searches = (_undeclared, _unknown_regions) if version.form is Form.CURRENT else (_undeclared,)
    for module in configuration.code(version.environment.root):
        for search in searches:
            yield from ((module, each) for each in configuration.found_by(search, module))


def _undeclared(configuration: Configuration, module: Declarations) -> Iterator[_Fault]:
    declared = configuration.contents(module).by_root

    def is_missing(address: str) -> bool:
        root, _, name = address.rpartition(".")
        return root.removeprefix("data.") in DATA_TYPES and name not in declared.get(root, ())

    for file, _, block in module.definitions():
        text = "" if block.name in ("moved", "removed") else file.document.source(block)
        if NEEDLE in text and any(map(is_missing, references_in(text))):
            arguments = Scope(module, file).attributes(block.body)
            for node, found in (r for a, scope, _ in arguments for r in references(a.value, scope)):
                if not found.binding and is_missing(address := name_in(node)):
                    yield address, "is still named, and no longer declared", Place(file, node)


def _unknown_regions(configuration: Configuration, module: Declarations) -> Iterator[_Fault]:
    """Provider 2.x checks the order of regions while no variable has a value."""
    context = Context(configuration.files(module.source.top), str(module.source.folder))

    def evaluate(file: SourceFile, node: Expression) -> Value:
        return Frame(HostFile(str(file.path), file.document.text), named, context).evaluate(node)

    def local(name: str) -> Value:
        file, attribute = module.locals[name][-1]
        return evaluate(file, attribute.value)

    def named(root: str) -> Value:
        may_be_known = root in ("path", "terraform", "tofu", "module")
        return locals_ if root == "local" else unknown(root) if may_be_known else _LATE

    locals_ = object_of(LazyMembers(module.locals, local))
    for cluster in configuration.contents(module).by_root.get(ADVANCED, {}).values():
        written = cluster.argument(SHARDS)
        if not (written and any(isinstance(each, Variable) for each in written[1].walk())):
            continue  # Only what a name stands for can come late.
        try:
            shards = evaluate(*written).items
        except NoValue:
            continue
        reasons = (_why_refused(shard.members.get(REGIONS, NULL).items) for shard in shards)
        if why := next(filter(None, reasons), ""):
            yield cluster.address, f"fails `terraform validate`: {why}", Place(*written)


def _why_refused(regions: tuple[Value, ...]) -> str:
    if any(map(_is_late, regions)):
        return "provider 2.x cannot check a region that is wholly unknown by then"
    priorities = (each.members.get("priority", NULL) for each in regions)
    for one, following in pairwise(priorities):
        if _is_late(one) and isinstance(following.data, Decimal) and following.data > 0:
            return "provider 2.x takes a computed priority for 0, and a higher one follows it"
    return ""


def _is_late(value: Value) -> bool:
    """Other symbols stand for what Terraform may know, such as the result of a rare function."""
    parts = [] if value.is_known else [value]
    seen = set(parts)
    for part in parts:  # Grows as it goes.
        inside = (part.items or part.members.values()) if part.is_known else part.data.operands
        parts += set(inside) - seen
        seen.update(inside)
    return _LATE in seen
