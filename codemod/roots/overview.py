"""Every root with its states and its stage, which `status` shows and `tidy` acts on."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ..atlas.cluster.live import has_every_state
from ..engine.states import GivenState
from ..findings import Finding
from ..migration import Settings
from ..result import Result
from ..terraform.dumps.state import State
from .find import find_roots
from .handovers import Handover, find_handovers
from .owners import Owners
from .pending import PendingRewrite
from .processes import Progress
from .root import CLUSTER_TYPES, Root
from .states import Pulled, pull
from .status import Stage, Standing, standing, with_readers_following


class Overview(Struct, frozen=True):
    standings: list[Standing]
    handovers: list[Handover]
    rewrite: Result  # What `rewrite` would do now.
    problems: list[Finding]  # With finding the roots, and with reading their states.


class Pulling(Struct, frozen=True):
    program: str | None
    progress: Progress


def overview(
    paths: Sequence[Path], settings: Settings, given: Sequence[GivenState], pulling: Pulling | None
) -> Overview:
    """A root whose state was given as a file is not read again."""
    found = find_roots(paths, settings, given)
    wanted = [root for root in found.roots if not root.is_reader and not _given(root)]
    pulled, failures = pull(wanted, pulling.program, pulling.progress) if pulling else ({}, {})
    known = [each for root in found.roots for each in _known(root, pulled, root in failures)]
    states = [(root.folder, state) for each in pulled.values() for root, state in each]
    pending = PendingRewrite(found.roots, paths, settings, [*given, *states])
    listed = Counter(root.folder for root in found.roots)
    standings = [
        Standing(root, Stage.BLOCKED, None, (), pending.obstacles(root) or found.findings)
        for root in found.unreadable
    ]
    doubts = dict(_misplaced(known, Owners(found.roots, settings)))
    for root, each in known:
        one = standing(root, each, pending, settings.in_folder(root.folder).target)
        if _lacks_a_state(root, listed[root.folder]):
            doubts[root.folder] = "not all of its states were given"
        if one.stage is Stage.APPLIED and root.folder in doubts:
            one = replace(one, stage=Stage.REWRITTEN, remark=doubts[root.folder])
        standings.append(one)
    standings = list(with_readers_following(standings))
    handovers = find_handovers(found.groups, standings)
    return Overview(standings, handovers, pending.result, [*found.findings, *failures.values()])


def _given(root: Root) -> list[State]:
    return root.code[0].source.states


def _known(
    root: Root, pulled: dict[Root, Pulled], has_failed: bool
) -> Iterator[tuple[Root, Sequence[State] | None]]:
    """A pulled root comes once for each workspace. Its states are None if they cannot be read."""
    if root in pulled:
        for workspace, state in pulled[root] or [(root, State([]))]:
            yield workspace, [state]
    else:
        yield root, None if has_failed else _given(root)


def _misplaced(
    known: Iterable[tuple[Root, Sequence[State] | None]], owners: Owners
) -> Iterator[tuple[Path, str]]:
    """The folders that were taken to have a state which is another's, each with a remark."""
    # The files that are given for a folder come with each of its workspaces.
    once = {(r.folder, id(state)): (r, state) for r, states in known for state in states or ()}
    for root, state in once.values():
        stored = (each for each in state.instances if each.mode == "managed")
        clusters = (each.attributes for each in stored if each.type in CLUSTER_TYPES)
        if whose := owners.claim(root, f"a state of {root.path}", clusters):
            yield root.folder, f"a state that was read for it holds {whose}"


def _lacks_a_state(root: Root, listed: int) -> bool:
    """Only a pull sees every workspace. Files are counted against what the code shows."""
    if not (given := _given(root)):
        return False
    distinct = sum(state not in given[:index] for index, state in enumerate(given))
    entry = root.code[0].source.entry
    if distinct < max(listed, len(entry.workspaces) if entry else 0):
        return True
    is_listed = root.is_configured or root.is_unit
    return not is_listed and (distinct < len(given) or not has_every_state(root.code[0]))
