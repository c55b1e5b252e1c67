"""The states that `--state` and `--pull-state` bring."""

import os
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from ..engine.states import GivenState
from ..errors import UsageError
from ..findings import Finding
from ..migration import Settings
from ..workspace import files
from .progress import say

_ROOT_FILES = (*files.CONFIGURATION_SUFFIXES, "terragrunt.hcl")


def all_states(
    arguments: Namespace, paths: Sequence[Path], settings: Settings
) -> tuple[list[GivenState], list[Finding]]:
    states, findings = given_states(arguments)
    if arguments.pull_state and not findings:
        from ..roots.states import pull_states

        given = {root for root, _ in states}
        pulled, findings = pull_states(paths, settings, arguments.program, say, given)
        states += pulled
    return states, findings


def given_states(arguments: Namespace) -> tuple[list[GivenState], list[Finding]]:
    """Those in files, and a fatal finding for each file that holds none."""
    states: list[GivenState] = []
    findings = []
    for word in arguments.state or ():
        from ..terraform.dumps.documents import DumpError
        from ..terraform.dumps.state import read_state

        root, path = root_and_file("--state", word)
        try:
            states.append((root, read_state(path.read_bytes())))
        except OSError as error:
            raise UsageError(f"--state {word}: {error.strerror}") from None
        except DumpError as error:
            findings.append(error.finding(path))
    return states, findings


def root_and_file(flag: str, word: str) -> tuple[Path | None, Path]:
    """A file's name may hold `=`, and so may a folder's, as in `env=prod`."""
    if "=" not in word or os.path.exists(word):
        return None, Path(word)
    cuts = [index for index, letter in enumerate(word) if letter == "="]
    cut = next((index for index in reversed(cuts) if os.path.isdir(word[:index])), cuts[0])
    root = word[:cut]
    if not os.path.isdir(root) or not any(name.endswith(_ROOT_FILES) for name in os.listdir(root)):
        raise UsageError(f"{flag} {word}: {root!r} is not a root module or a Terragrunt unit")
    return Path(os.path.realpath(root)), Path(os.path.expanduser(word[cut + 1 :]))
