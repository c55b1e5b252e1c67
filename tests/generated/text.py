"""Writes values, types and blocks as HCL."""

import json


def hcl(value):
    """JSON is valid HCL for plain values, but objects read better with equals signs."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f'"{key}" = {hcl(each)}' for key, each in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(hcl, value)) + "]"
    return json.dumps(value)


def type_of(*examples):
    present = [each for each in examples if each is not None]
    sample = present[0] if present else ""
    if isinstance(sample, list):
        return f"list({type_of(*(item for each in present for item in each))})"
    if isinstance(sample, dict):
        names = dict.fromkeys(name for each in present for name in each)
        members = {name: [each.get(name) for each in present] for name in names}
        spelled = (
            f"{name} = " + ("optional({})" if None in seen else "{}").format(type_of(*seen))
            for name, seen in members.items()
        )
        return "object({ " + ", ".join(spelled) + " })"
    return {bool: "bool", int: "number", str: "string"}[type(sample)]


def block(name, *items):
    return "\n".join([f"{name} {{", *filter(None, items), "}"])
