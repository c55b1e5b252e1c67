"""A value as one line of HCL, for a message."""

from ....hcl.edit import code
from .value import Value


def shown(value: Value) -> str:
    """What is sensitive is left out."""
    if value.sensitive:
        return "(sensitive)"
    if not value.is_known:
        return "(unknown)"
    if value.is_sequence:
        return f"[{', '.join(map(shown, value.items))}]"
    if value.is_mapping:
        members = [f"{code.key(key.data).text} = {shown(each)}" for key, each in value.pairs()]
        return f"{{ {', '.join(members)} }}" if members else "{}"
    return code.string(value.data).text if isinstance(value.data, str) else value.string or "null"
