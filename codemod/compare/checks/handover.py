"""Which cluster of the new side takes over each one of the old side."""

from collections.abc import Iterator
from decimal import Decimal

from msgspec import Struct

from ...hcl.syntax.nodes import Body, Expression
from ...terraform.config.module import SourceFile
from ...terraform.values.exact.errors import NoValue
from ...terraform.values.exact.value import Value, object_of
from ..evaluation.addresses import Address, Key, Moves, Step, parse, without_keys
from ..evaluation.arguments import Bound, Place
from ..evaluation.instances import Instance
from ..evaluation.sides import Side
from ..provider.forms import ADVANCED, LEGACY


class Import(Struct, frozen=True):
    id: Value
    place: Place


class Handover:
    """The `moved`, `removed` and `import` blocks of the new side."""

    def __init__(self, side: Side) -> None:
        self._moves = Moves()
        self._forgotten: set[Address] = set()
        self._ambiguous: dict[Address, Place] = {}  # By both ends of the move.
        self.imports: dict[Address, Import] = {}
        self.faults: list[tuple[NoValue, Place]] = []
        for instance in side.instances.values():
            for file, _, block in instance.module.definitions("moved", "removed", "import"):
                try:
                    self._read(instance, file, block.name, block.body)
                except NoValue as error:
                    self.faults.append((error, Place(file, block)))

    def candidates(self, address: Address) -> Iterator[Address]:
        """Terraform also moves the first instance by itself when `count` comes or goes."""
        for moved in self._moves.chain(address):
            yield moved
            if moved[-1].key in (None, 0):
                yield *moved[:-1], Step(moved[-1].name, 0 if moved[-1].key is None else None)

    def ambiguous_move(self, address: Address) -> Place | None:
        steps = map(without_keys, self._moves.chain(address)) if self._ambiguous else ()
        return next(filter(None, map(self._ambiguous.get, steps)), None)

    def successor(self, name: str, before: Instance, after: Instance) -> str | None:
        """What the new module calls a resource or call of the old one. None if it has none."""
        *_, moved = self._moves.chain((*before.address, Step(name)))
        if without_keys(moved[: len(after.address)]) != without_keys(after.address):
            return None
        name = next((step.name for step in moved[len(after.address) :]), name)
        root, _, own = name.rpartition(".")
        was, now = (e.side.configuration.contents(e.module).by_root for e in (before, after))
        if own in now.get(root, ()) or own not in was.get(root, ()):
            return name
        retyped = root.replace(LEGACY, ADVANCED)  # No `moved` takes a data source along.
        is_new = own in now.get(retyped, ()) and own not in was.get(retyped, ())
        return f"{retyped}.{own}" if is_new else None

    def is_forgotten(self, address: Address) -> bool:
        plain = without_keys(address)
        return any(plain[:length] in self._forgotten for length in range(1, len(plain) + 1))

    def _read(self, instance: Instance, file: SourceFile, kind: str, body: Body) -> None:
        def address(name: str, bound: Bound | None = None) -> Address:
            def key_of(node: Expression) -> Key:
                key = instance.evaluate(file, node, bound).data
                return int(key) if isinstance(key, Decimal) else str(key)

            found = body.attribute(name)
            relative = parse(found.value, key_of) if found else ()
            return (*instance.address, *relative) if relative else ()

        if kind == "moved" and address("from") and address("to"):
            if not self._moves.add(address("from"), address("to")):
                for end in ("from", "to"):
                    self._ambiguous[without_keys(address(end))] = Place(file, body)
        elif kind == "removed":
            flags = (each.body.attribute("destroy") for each in body.blocks("lifecycle"))
            if any(flag and instance.evaluate(file, flag.value).data is False for flag in flags):
                self._forgotten.add(without_keys(address("from")))
        elif kind == "import" and not instance.address and (identity := body.attribute("id")):
            rounds: list[Bound] = [{}]
            if repeated := body.attribute("for_each"):
                pairs = instance.evaluate(file, repeated.value).pairs()
                rounds = [{"each": object_of({"key": k, "value": v})} for k, v in pairs]
            for bound in rounds:
                value = instance.evaluate(file, identity.value, bound)
                self.imports[address("to", bound)] = Import(value, Place(file, identity))
