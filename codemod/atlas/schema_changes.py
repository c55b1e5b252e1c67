"""How one type differs between the older releases of the provider and the target."""

from msgspec import Struct

from ..terraform.dumps.schema_field import SchemaField
from . import remedies
from .provider_schema import RELEASES, TESTED_RELEASE, Fields, fields_of

Names = tuple[str, ...]


class TypeChanges(Struct, frozen=True):
    """Each method that gives text says what is wrong and what to do, or None if nothing is."""

    keyword: str
    type: str
    target: int
    # The code is shown to be for 1.x, so a name that no schema has cannot be from a later release.
    is_old: bool

    @property
    def new(self) -> Fields:
        return self._fields(TESTED_RELEASE[self.target])

    @property
    def older(self) -> list[Fields]:
        return [fields for release in RELEASES[: self.target] if (fields := self._fields(release))]

    def type_fault(self) -> str | None:
        remedy = remedies.for_type(self.type)
        if self.new or not (self.older or remedy or self.is_old):
            return None
        if not (self.older or remedy):
            return f"provider {TESTED_RELEASE[self.target]} has no {self.type}"
        return f"{self.type} is gone: {remedy or remedies.NO_SUCCESSOR}"

    def gone(self, names: Names, *, is_guarded: bool = False) -> str | None:
        """For the first name on a path that the target lacks. The keys of a map are no names."""
        parent = names[:-1]
        if names in self.new or (parent and not self._has_members(parent)):
            return None
        remedy = remedies.for_field(self.type, names)
        if remedy or self._before(names):
            return f"{_dotted(names)} is gone: {remedy or 'remove it'}"
        if self.is_old and not is_guarded:
            return f"provider {TESTED_RELEASE[self.target]} has no {_dotted(names)}: remove it"
        return None

    def setting_fault(self, names: Names, *, as_block: bool) -> str | None:
        if (new := self.new.get(names)) is None:
            return self.gone(names)
        was_accepted = any(_accepts(old, as_block) for old in self._before(names))
        if _accepts(new, as_block) or not was_accepted:
            return None
        if not new.settable:
            return f"{_dotted(names)} is read-only now: remove it"
        form = f"{names[-1]} = ..." if as_block else f"{names[-1]} {{ ... }}"
        return f"{_dotted(names)} is written as `{form}` now"

    def newly_required(self, block: Names) -> dict[str, str]:
        """The arguments of a block that an older release did not ask for, and what to do."""
        found = {}
        for names, facts in self.new.items():
            if facts.required and names[:-1] == block:
                having = (fields for fields in self.older if not block or block in fields)
                if any(names not in fields or not fields[names].required for fields in having):
                    remedy = remedies.for_field(self.type, names) or "add the value that Atlas has"
                    found[names[-1]] = f"{_dotted(names)} is required now: {remedy}"
        return found

    def position_fault(self, names: Names) -> str | None:
        """For a read that picks an element by its position."""
        new = self.new.get(names)
        if not new or new.shape == "list" or all(o.shape != "list" for o in self._before(names)):
            return None
        if new.shape == "set":
            return f"{_dotted(names)} is a set now, and has no index: pick with a `for` instead"
        return f"{_dotted(names)} is no list now: drop the index"

    def newly_sensitive(self, names: Names) -> str | None:
        """The name of a secret inside a value that used to hold none."""

        def secrets(fields: Fields) -> list[Names]:
            inside = (path for path in fields if path[: len(names)] == names[: len(path)])
            return [path for path in inside if fields[path].sensitive]

        was_plain = any((not names or names in old) and not secrets(old) for old in self.older)
        return next(map(_dotted, secrets(self.new)), None) if was_plain else None

    def _fields(self, release: str) -> Fields:
        prefix = "" if self.keyword == "resource" else f"{self.keyword}."
        return fields_of(prefix + self.type, release)

    def _before(self, names: Names) -> list[SchemaField]:
        return [fields[names] for fields in self.older if names in fields]

    def _has_members(self, names: Names) -> bool:
        return any(path[:-1] == names for path in self.new)


def _accepts(facts: SchemaField, as_block: bool) -> bool:
    return facts.as_block if as_block else facts.as_attribute


def _dotted(names: Names) -> str:
    return ".".join(names)
