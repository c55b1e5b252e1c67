"""Failures that are not findings, and the words for them."""


class UsageError(Exception):
    """A path, an option or a settings file is wrong. The message is ready to print."""


def unknown(what: str, name: str, valid: list[str]) -> str:
    """Words for a misspelt name, with the nearest valid one."""
    from difflib import get_close_matches

    nearest = get_close_matches(name, valid, n=1, cutoff=0)[0]
    return f"unknown {what} {name!r}; the nearest is {nearest!r}"


def describe_crash(error: Exception) -> str:
    """One line that says what failed and where, to quote in a bug report."""
    from pathlib import Path
    from traceback import extract_tb

    frame = extract_tb(error.__traceback__)[-1]
    place = "/".join(Path(frame.filename).parts[-2:])
    return f"{type(error).__name__} at {place}:{frame.lineno}: {str(error)[:200]}"
