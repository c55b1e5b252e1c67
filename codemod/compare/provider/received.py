"""The arguments of a cluster as the provider receives them: in its schema's types, or refused."""

from typing import Any

from ...terraform.dumps.schema_field import PLAIN_ARGUMENT, SchemaField
from ...terraform.values.exact.convert import convert
from ...terraform.values.exact.errors import EvaluationError
from ...terraform.values.exact.types import STRING
from ...terraform.values.exact.value import Value
from ..evaluation.arguments import Arguments, Invalid, Place
from ..inputs import samples
from ..inputs.assumptions import Assumptions
from .forms import Form, Path, is_old_name, required_in, schema_of, type_of
from .requests import PROVIDERS_ZONE, Plain

_SET_DEFAULTS = {"zone_name": PROVIDERS_ZONE}
_OPTIONAL_BEFORE_1_12 = ("instance_size",)


class Receiver:
    """What is null is left out. A value that stays unknown is a `Value`."""

    def __init__(self, type: str, form: Form, assumptions: Assumptions) -> None:
        self._schema, self._form, self._assumptions = schema_of(type, form), form, assumptions
        self._required = required_in(type, form)

    def body(self, arguments: Arguments, path: Path = ()) -> Plain:
        """Raises Invalid. Blocks that the provider takes for one are merged in `arguments` too."""
        found: Plain = {}
        fields = self._schema[path]
        for name, given in arguments.values.items():
            place, facts = arguments.items[name][0], fields.get(name)
            if facts and path and not facts.settable:
                continue  # Some releases of 1.x took an id here, and ignored it.
            if not (facts.settable if facts else not is_old_name(name)):
                raise Invalid(f"the resource has no argument {name} here", place)
            if facts and arguments.is_block(name) and not self._takes_block(name, facts):
                raise Invalid(f"{name} has to be an argument, and is a block", place)
            if facts and isinstance(given, list) and (*path, name) in self._schema:
                found[name] = self._blocks(given, (*path, name), facts)
            else:
                value = arguments.as_value(name)
                found[name] = self._value(value, (*path, name), facts or PLAIN_ARGUMENT, place)
        return self._complete(found, path, arguments.place)

    def _takes_block(self, name: str, facts: SchemaField) -> bool:
        return facts.as_block or (self._form.has_blocks and name == "bi_connector")

    def _blocks(self, blocks: list[Arguments], path: Path, facts: SchemaField) -> list[Plain]:
        received = [(block, self.body(block, path)) for block in blocks]
        if facts.shape == "set":
            received = list({_set_key(plain): (block, plain) for block, plain in received}.values())
            blocks[:] = [block for block, _ in received]
        elif len(blocks) > 1 and path[-1] not in ("replication_specs", "region_configs"):
            raise Invalid(f"there can be only one {path[-1]}", blocks[1].place)
        return [plain for _, plain in received]

    def _value(self, value: Value, path: Path, facts: SchemaField, place: Place) -> Any:
        name, shape = path[-1], facts.shape
        if shape == "value":
            return self._primitive(value, name, place)
        if name in samples.BY_ARGUMENT:
            value = self._assumptions.settled(value, samples.BY_ARGUMENT[name])
        elif shape == "list":
            value = self._assumptions.settled(value, samples.ELEMENTS)
        if value.is_null or not value.is_known:
            return None if value.is_null else value
        if not (value.is_mapping if shape in ("map", "object") else value.is_sequence):
            raise Invalid(f"{name} cannot be {value.description}", place)
        if shape == "map":
            return {key: self._primitive(v, "value", place) for key, v in value.members.items()}
        if shape == "object":
            return self._object(value, path, place)
        if path not in self._schema:
            return sorted({self._primitive(each, "value", place) for each in value.items}, key=str)
        return [self._object(each, path, place) for each in value.items]

    def _object(self, value: Value, path: Path, place: Place) -> Any:
        """Terraform drops a key that the schema does not have, and says nothing."""
        value = self._assumptions.filled(value) if not value.is_known else value
        if not value.is_known:
            return value
        if not value.is_mapping:
            raise Invalid(f"{path[-1]} cannot hold {value.description}", place)
        found = {
            name: self._value(member, (*path, name), facts, place)
            for name, member in value.members.items()
            if (facts := self._schema[path].get(name)) and facts.settable
        }
        return self._complete(found, path, place)

    def _primitive(self, value: Value, name: str, place: Place) -> Any:
        type = type_of(name) if name in samples.BY_ARGUMENT or is_old_name(name) else value.type
        if not value.is_known:
            wanted = samples.BY_ARGUMENT.get(name) or samples.BY_KIND.get(type.kind, samples.TEXT)
            value = self._assumptions.settled(value, wanted)
        if not value.is_known:
            return value
        if value.data == "" and type == STRING and self._form.has_blocks:
            return None  # The plugin SDK cannot tell it from null.
        try:
            return convert(value, type).plain()
        except EvaluationError:
            raise Invalid(f"{name} needs a {type.kind}", place) from None

    def _complete(self, found: Plain, path: Path, place: Place) -> Plain:
        found = {name: value for name, value in found.items() if value is not None and value != []}
        for name in self._required[path]:
            if not (name in found or name in _OPTIONAL_BEFORE_1_12 or path[-1:] == ("tags",)):
                raise Invalid(f"{name} is required", place)
        return found


def _set_key(value: Any) -> object:
    """Equal for two blocks that the plugin SDK takes for one, once it has filled in defaults."""
    if isinstance(value, list):
        return frozenset(map(_set_key, value))
    if not isinstance(value, dict):
        return value
    members = value.items()
    return frozenset((k, _set_key(v)) for k, v in members if v != _SET_DEFAULTS.get(k, 0))
