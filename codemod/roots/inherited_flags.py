"""The flags that TF_CLI_ARGS adds to every command that Terraform runs."""

import os
import shlex

_TAKE_A_VALUE = ("var", "var-file", "backend-config", "lock-timeout", "parallelism", "out")


def inherited_flags(command: str) -> list[tuple[str, str]]:
    """Each name without its dashes, and its value or else an empty string."""
    text = " ".join(os.environ.get(name, "") for name in ("TF_CLI_ARGS", f"TF_CLI_ARGS_{command}"))
    try:
        words = iter(shlex.split(text))
    except ValueError:
        return []  # Terraform refuses to run with these.
    flags = []
    for word in words:
        name, equals, value = word.lstrip("-").partition("=")
        if word.startswith("-"):
            flags.append((name, next(words, "") if name in _TAKE_A_VALUE and not equals else value))
    return flags
