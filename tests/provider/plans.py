"""Reads `terraform show -json`, without any help from the product under test."""

from dataclasses import dataclass

UNKNOWN = "(known after apply)"


@dataclass(frozen=True)
class Plan:
    document: dict

    @property
    def resources(self):
        """The change of each managed resource, by address."""
        return {
            resource["address"]: resource["change"]
            for resource in self.document.get("resource_changes", [])
            if resource["mode"] == "managed"
        }

    @property
    def actions(self):
        """What happens to each resource, by address. A move or an import alone is not listed."""
        return {
            address: "+".join(change["actions"])
            for address, change in self.resources.items()
            if change["actions"] != ["no-op"]
        }

    @property
    def moves(self):
        return {
            resource["previous_address"]: resource["address"]
            for resource in self.document.get("resource_changes", [])
            if "previous_address" in resource
        }

    @property
    def imports(self):
        return [address for address, change in self.resources.items() if "importing" in change]

    @property
    def changed_outputs(self):
        """Terraform also calls it an update when a list becomes a tuple of the same values."""
        return {
            name: (
                change["before"],
                UNKNOWN if change["after_unknown"] is True else change["after"],
            )
            for name, change in self.document.get("output_changes", {}).items()
            if change["before"] != change.get("after") or change["after_unknown"] is True
        }

    def differences(self, address):
        """The values before and after, by path, of what an update is known to change."""
        change = self.resources[address]
        return compare(change["before"], change["after"], change["after_unknown"])

    def summary(self):
        """Everything that the plan would change, one line each. Empty for an empty plan."""
        lines = []
        for address, action in self.actions.items():
            lines.append(f"{action} {address}")
            if action == "update":
                lines += describe("  ", self.differences(address))
        return lines + describe("output ", self.changed_outputs)


def compare(before, after, unknown=None):
    """The pairs of values that differ, by dotted path. Values marked `unknown` are left out."""
    return dict(_compare("", before, after, unknown))


def describe(prefix, differences):
    return [f"{prefix}{path}: {old!r} -> {new!r}" for path, (old, new) in differences.items()]


def _compare(path, before, after, unknown):
    if unknown is True:
        return
    if type(before) is type(after) and isinstance(before, dict | list):
        before, after, unknown = _members(before), _members(after), _members(unknown or {})
        for key in before | after:
            inner = f"{path}.{key}" if path else key
            yield from _compare(inner, before.get(key), after.get(key), unknown.get(key))
    elif before != after:
        yield path, (before, after)


def _members(value):
    return dict(enumerate(value)) if isinstance(value, list) else value
