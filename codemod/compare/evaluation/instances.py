"""One call of a module: what its names stand for, each worked out when it is first read."""

import os
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from functools import partial
from itertools import chain, count
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec.structs import replace

from ...hcl.syntax.nodes import Attribute, Block, Expression
from ...terraform.config.declarations import Declaration, Declarations
from ...terraform.config.module import SourceFile
from ...terraform.values.exact.access import attribute, index
from ...terraform.values.exact.constraints import constrained
from ...terraform.values.exact.convert import convert, set_of
from ...terraform.values.exact.errors import EvaluationError, LimitExceeded, NoValue
from ...terraform.values.exact.evaluate import Context, Frame
from ...terraform.values.exact.types import BOOL, NUMBER, STRING
from ...terraform.values.exact.value import (
    NULL,
    LazyMembers,
    Value,
    from_plain,
    number_of,
    object_of,
    tuple_of,
    unknown,
)
from ..inputs import samples
from ..provider.forms import DATA_TYPES
from .addresses import Address, Key, Step, spelled
from .arguments import Bound, Invalid, Items, Place, expression_of, lifecycle_of
from .environments import Environment
from .reach import is_cluster, reference_to
from .variables import Variable

if TYPE_CHECKING:
    from .sides import Side

T = TypeVar("T")
Repeats = dict[Key, Bound]  # What `each` or `count` is in each instance.

MOST_INSTANCES = 10_000
_DEEPEST_CALL = 100


class NotKnown(NoValue):
    """How many instances there are is not known, so Terraform could not plan."""


class _Names(LazyMembers):
    """`admits` says whether a name that is not declared may be read all the same."""

    def __init__(
        self,
        names: Mapping[str, object],
        read: Callable[[str], Value],
        admits: Callable[[str], bool],
    ) -> None:
        super().__init__(names, read)
        self._admits = admits

    def __contains__(self, name: object) -> bool:
        if name not in self._found and self._admits(str(name)):
            self._found[str(name)] = None
        return name in self._found


class Instance:
    def __init__(
        self,
        side: "Side",
        environment: Environment,
        module: Declarations,
        address: Address = (),
        argument: Callable[[str], Value | None] | None = None,
    ) -> None:
        """`argument` gives what the call passes. A root has none."""
        self.side, self.environment, self.module, self.address = side, environment, module, address
        self._argument = argument
        self._contents = side.configuration.contents(module)
        self._declared, self._seen_locals = self._contents.by_root, set[str]()
        self._items = side.configuration.items
        folder = str(environment.root.source.folder)
        self._context = Context(
            side.configuration.files(environment.root.source.top),
            folder,
            substitute=side.substitute,
            may_skip_error=side.may_skip_error,
        )
        self._results: dict[Hashable, Any] = {}
        side.on_release.append(self._results.clear)

    def evaluate(self, file: SourceFile, node: Expression, bound: Bound | None = None) -> Value:
        self.side.work += node.end - node.start
        frame = self._frame(file)
        return (frame.binding(bound) if bound else frame).evaluate(node)

    def items_in(self, file: SourceFile, block: Block) -> Items:
        return self.side.configuration.items_in(file, block)

    def elements(self, collection: Value) -> Value:
        return self.side.assumptions.settled(collection, samples.ELEMENTS)

    def once(self, work: Callable[..., T], *arguments: Hashable) -> T:
        key = work.__name__, *arguments
        if key not in self._results:
            self._results[key] = EvaluationError("this depends on itself")
            try:
                self._results[key] = work(*arguments)
            except NoValue as error:
                self._results[key] = error
        found: T = self._results[key]
        if isinstance(found, NoValue):
            raise found.with_traceback(None)
        return found

    def repeats(self, declaration: Declaration) -> Repeats:
        return self.once(self._repeats, declaration)

    def callee(self, call: Declaration, key: Key) -> "Instance":
        return self.once(self._callee, call, key)

    def local(self, name: str) -> Value:
        return attribute(self._named("local"), name)

    def outputs(self) -> Value:
        return object_of(LazyMembers(self._declared.get("output", {}), self.output))

    def address_of(self, declaration: Declaration, key: Key = None) -> Address:
        return *self.address, Step(reference_to(declaration), key)

    # Names

    def _frame(self, file: SourceFile) -> Frame:
        return Frame(self.side.host_of(file), self._named, self._context)

    def _named(self, root: str) -> Value:
        if root not in self._results:
            self._results[root] = self._namespace(root)
        found: Value = self._results[root]
        return found

    def _namespace(self, root: str) -> Value:
        if root == "path":
            folders = self.module.source.folder, self.environment.root.source.folder
            cwd = unknown("path.cwd", type=STRING)
            return from_plain({"module": os.path.relpath(*folders), "root": ".", "cwd": cwd})
        if root in ("terraform", "tofu"):
            unseen = unknown(self._own("terraform.workspace"), type=STRING, may_be_null=False)
            workspace = from_plain(self.environment.workspace or unseen)
            return unknown(root, members={"workspace": workspace})
        if root in ("data", "ephemeral", "resource"):
            prefix = "" if root == "resource" else f"{root}."
            return object_of(_Names({}, lambda type: self._named(prefix + type), lambda _: True))
        declared: Mapping[str, object] = self._declared.get({"var": "variable"}.get(root, root), {})
        declared = self.module.locals if root == "local" else declared
        names = _Names(declared, partial(self._member, root), partial(self._admits, root))
        return object_of(names)

    def _admits(self, root: str, name: str) -> bool:
        """Files that name nothing of the provider's are not parsed, and fragments are common."""
        if root.removeprefix("data.") in DATA_TYPES:
            return False
        undeclared = self.side.atlas.undeclared
        if self.side.is_old:
            undeclared.add(f"{root}.{name}")
        return f"{root}.{name}" in undeclared or any(name in x for x in self.module.source.unparsed)

    def _member(self, root: str, name: str) -> Value:
        if root == "local" and name in self.module.locals:
            return self._local(name)
        declaration = self._declared.get({"var": "variable"}.get(root, root), {}).get(name)
        if declaration is None:
            declaration = self.module.find("dependency", name) if root == "dependency" else None
        if declaration is None:
            return unknown(self._own(f"{root}.{name}"))
        if root == "var":
            return self._variable(declaration)
        if is_cluster(declaration):
            return self._repeated(declaration, partial(self.side.answer, self, declaration))
        if root == "module" and name in self.module.called:
            return self._repeated(declaration, lambda key: self.callee(declaration, key).outputs())
        with suppress(NoValue):
            return self._repeated(declaration, partial(self._other, declaration))
        return self._other(declaration, None)

    def _local(self, name: str) -> Value:
        order, constants = self._contents.locals, self._contents.constants
        folder = self._context.folder
        if (name, folder) in constants:
            return constants[name, folder]
        for needed in order.needed_by(name, self._seen_locals):
            with suppress(NoValue):
                self.local(needed)
        file, definition = self.module.locals[name][-1]
        symbols = self.side.assumptions.symbols_met
        value, reads = self.evaluate(file, definition.value), order.reads(name)
        is_constant = not reads.others and all((n, folder) in constants for n in reads.locals)
        if is_constant and self.side.assumptions.symbols_met == symbols:
            constants[name, folder] = value
        return value

    def _own(self, name: str) -> str:
        """A name for a symbol, unlike that of any other module or root."""
        name = f"{name} of {spelled(self.address)}" if self.address else name
        is_own_root = self.environment is self.side.environment
        return name if is_own_root else f"{name} of {self.environment.start.folder.name}"

    def _other(self, declaration: Declaration, key: Key) -> Value:
        symbol = unknown(self._own(reference_to(declaration)), may_be_null=False)
        if key is not None:
            symbol = index(symbol, from_plain(key))
        if len(declaration.producers) != 1 or declaration.may_read_others:
            return symbol
        producer = self.side.producer(declaration.producers[0])
        if producer is None:
            return symbol
        outputs = producer.outputs().members
        read = LazyMembers(outputs, lambda name: outputs[name].unmarked())
        return unknown(
            symbol.data.operation, *symbol.data.operands, members={"outputs": object_of(read)}
        )

    def output(self, name: str) -> Value:
        items = self._items(self._declared["output"][name])
        found = expression_of(items, "value")
        value = self.evaluate(*found) if found else NULL
        if constraint := expression_of(items, "type"):
            value = constrained(value, constraint[1], self._frame(constraint[0]))
        sensitive = expression_of(items, "sensitive")
        return value.marked(bool(sensitive and self.evaluate(*sensitive).data is True))

    # Variables

    def _variable(self, declaration: Declaration) -> Value:
        variable = Variable(declaration, self._items(declaration), self._frame)
        name, assumptions = declaration.name, self.side.assumptions
        given = self._argument(name) if self._argument else self._given_to_root(name)
        if given is None and not self._argument:
            is_open = self.environment.is_library
            given = variable.unseen(self._own(f"var.{name}"), assumptions, is_open)
        value = variable.received(given)
        self.side.validations += [(self, name, each) for each in variable.conditions()]
        return unknown(self._own(f"var.{name}")) if value is None else value

    def _given_to_root(self, name: str) -> Value | None:
        for file in reversed(self.environment.files):
            if found := self.once(_attributes, file).get(name):
                value = self._in_variable_file(file, found)
                return value if value.is_wholly_known else self._from_dependency(name) or value
        return None

    def _in_variable_file(self, file: SourceFile, found: Attribute) -> Value:
        """A bare name stands for an input of Terragrunt's that could not be worked out."""
        numbers = count(1)

        def symbol(_: str) -> Value:
            return unknown(self._own(f"inputs.{found.name}#{next(numbers)}".removesuffix("#1")))

        return replace(self._frame(file), names=symbol).evaluate(found.value)

    def _from_dependency(self, name: str) -> Value | None:
        folder = self.environment.start.folder
        nearest_first = (self._contents.inputs.get(each, ()) for each in (folder, *folder.parents))
        for inputs in chain.from_iterable(nearest_first):
            with suppress(EvaluationError):
                reader = self.once(self._terragrunt_file, inputs.module)
                return attribute(reader.evaluate(inputs.file, inputs.value), name)
        return None

    def _terragrunt_file(self, module: Declarations) -> "Instance":
        return Instance(self.side, self.environment, module, argument=lambda _: None)

    # Repetition

    def _repeated(self, declaration: Declaration, read: Callable[[Key], Value]) -> Value:
        items = self._items(declaration)
        try:
            repeats = self.repeats(declaration)
        except NotKnown:
            return unknown(self._own(reference_to(declaration)))
        if None in repeats and declaration.is_repeated:
            return unknown(self._own(reference_to(declaration)))
        if "for_each" in items:
            return object_of(LazyMembers(map(str, repeats), read))
        if "count" in items:
            return tuple_of(map(read, repeats))
        return read(None) if repeats else NULL

    def _repeats(self, declaration: Declaration) -> Repeats:
        try:
            return self._known_repeats(declaration)
        except NotKnown:
            if not self.side.guesses_instances:
                raise
            return {None: {"each": unknown("each"), "count": unknown("count")}}

    def _known_repeats(self, declaration: Declaration) -> Repeats:
        items = self._items(declaration)
        found: Repeats = {None: {}}
        if written := expression_of(items, "for_each"):
            collection = self._deciding(written, samples.INSTANCES)
            found = {key: {"each": each} for key, each in _each(collection, Place(*written))}
        elif written := expression_of(items, "count"):
            number = convert(self._deciding(written, samples.COUNT), NUMBER).data
            if not isinstance(number, Decimal) or number < 0 or number % 1:
                raise Invalid("count needs a whole number", Place(*written))
            positions = range(min(int(number), MOST_INSTANCES + 1))
            found = {n: {"count": object_of({"index": number_of(n)})} for n in positions}
        elif written := expression_of(lifecycle_of(items), "enabled"):
            is_on = convert(self._deciding(written, samples.SWITCH), BOOL).data
            found = found if is_on else {}
        self.side.instance_count += len(found)
        if self.side.instance_count > MOST_INSTANCES:
            raise LimitExceeded(f"there are more than the limit of {MOST_INSTANCES:,} instances")
        return found

    def _deciding(self, written: tuple[SourceFile, Expression], wanted: samples.Samples) -> Value:
        value = self.side.assumptions.settled(self.evaluate(*written), wanted)
        if value.kind == "set" and value.is_sequence and not value.is_wholly_known:
            keys = [self.side.assumptions.settled(each, samples.TEXT) for each in value.items]
            value = set_of(keys) if all(each.is_known for each in keys) else unknown("keys")
        if not value.is_known:
            raise NotKnown("the number of instances is not known before the apply")
        return value

    def _callee(self, call: Declaration, key: Key) -> "Instance":
        items, bound = self._items(call), self.repeats(call)[key]

        def argument(name: str) -> Value | None:
            found = expression_of(items, name)
            return self.evaluate(*found, bound) if found else None

        if len(self.address) > _DEEPEST_CALL:
            raise LimitExceeded("modules call each other without end")
        callee = self.module.called[call.name]
        return Instance(self.side, self.environment, callee, self.address_of(call, key), argument)


def _attributes(file: SourceFile) -> dict[str, Attribute]:
    return {each.name: each for each in file.document.body.attributes()}


def _each(collection: Value, place: Place) -> Iterator[tuple[str, Value]]:
    if not (collection.is_mapping or (collection.is_sequence and collection.kind == "set")):
        raise Invalid(f"for_each cannot be {collection.description}", place)
    for key, value in collection.pairs():
        yield key.string or "", object_of({"key": key, "value": value})
