"""Compares one environment, under each set of values that is worth trying."""

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from ..hcl.syntax.nodes import Block
from ..terraform.config.declarations import Declarations
from ..terraform.values.exact.errors import NoValue
from ..terraform.values.exact.value import Symbol
from .checks.clusters import Clusters
from .checks.handover import Handover
from .checks.readers import Reading, compare_readings, read_all
from .checks.sensitivity import exposed_values
from .checks.unread import broken_values
from .checks.validation import invalid_code
from .differences import Checked, Difference
from .evaluation.reach import Reach
from .evaluation.sides import Side, Version
from .inputs.assumptions import MOST_LISTED, Assumptions, Trial
from .inputs.samples import Variation
from .inputs.symbols import is_among, words_in
from .provider.atlas import Atlas

if TYPE_CHECKING:
    from .rows import Pair, Row

_MOST_ROUNDS = 10  # Each gives values to one more level of nested collections and conditions.
_MOST_ATTEMPTS = 6  # At one trial whose values the old side refuses.
_MOST_NARROWINGS = 12
_MOST_WORK = 500_000  # Characters of evaluated code, after which no more trials start.


class Found(Struct, frozen=True):
    difference: Difference
    inputs: str  # The made-up values that show it.


class Verdict(Struct, frozen=True):
    found: list[Found]
    rows: list["Row"]
    gaps: list[str]  # What was not compared, apart from single clusters and readers.
    is_empty: bool  # No trial had a cluster or a reader.


class _Old(Struct, frozen=True):
    side: Side
    readings: list[Reading]


class Trials:
    def __init__(self, old: Version, new: Version, reach: Reach) -> None:
        self._old, self._new, self._reach = old, new, reach
        self._assumptions = Assumptions()
        self._faults: set[str] = set()  # Those that the old side has whatever is tried.
        self._pairs: list[Pair] = []
        self._sides: list[Side] = []
        self._work = 0
        self._gaps: list[str] = []

    def run(self, with_rows: bool) -> Verdict:
        assumptions = self._assumptions
        found: dict[object, Found] = {}
        doubts: dict[object, Found] = {}
        evaluated: set[str] = set()
        rows: list[Row] = []
        for results in (each for trial in self._trials() for each in self._attempts(trial)):
            if with_rows and assumptions.trial == Trial():
                rows = self._rows(results)
            fresh: dict[object, Found] = {}
            for checked in results:
                if not any(each.is_old_failure for each in checked.differences):
                    evaluated.add(checked.name)
                for each in checked.differences:
                    into = fresh if each.is_sure else doubts
                    key = each.cause if each.is_sure else (checked.name, each.is_old_failure)
                    if key not in found and key not in into:
                        into[key] = Found(each, assumptions.inputs(_code_of(each)))
            found |= self._narrowed(fresh)
        self._release()
        # What fails on the old side for some values is compared for the others.
        for name in evaluated:
            doubts.pop((name, True), None)
        places = (each.difference.new_place for each in found.values())
        said = {(place.file, place.location.line) for place in places if place}
        for each in invalid_code(self._old, self._new):
            if each.new_place and (each.new_place.file, each.new_place.location.line) not in said:
                found[each.cause] = Found(each, "")
        is_empty = not (evaluated or doubts or found)
        return Verdict([*found.values(), *doubts.values()], rows, self._gaps, is_empty)

    def _trials(self) -> Iterator[Trial]:
        for number, trial in enumerate(self._assumptions.trials()):
            if self._work > _MOST_WORK:
                self._gaps.append(
                    f"this code is so large that only {number} of its trials were run"
                )
                return
            yield trial
        if name := self._assumptions.partly_tried:
            self._gaps.append(f"only {MOST_LISTED} of the values of {name} were tried")

    def _rows(self, results: list[Checked]) -> list["Row"]:
        from .rows import rows_of, unassumed_rows

        differing = {each.about for result in results for each in result.differences}
        if all(map(self._assumptions.is_text, self._assumptions.used)):
            return list(rows_of(self._pairs, differing))
        return unassumed_rows(self._pairs, differing, self._old, self._new)

    def _attempts(self, trial: Trial) -> Iterator[list[Checked]]:
        """Values that the old side refuses are taken back, so that they do not hide the others."""
        waiting = [trial]
        for attempt in islice(waiting, _MOST_ATTEMPTS):  # Grows as it goes.
            old = self._evaluate_old(attempt)
            faults, varied = self._faults_of(old.side), list(self._assumptions.varied)
            if not varied:
                self._faults |= faults
            if faults <= self._faults:
                yield self._compare(old, attempt)
            else:
                parts = _without_suspects(varied, words_in(" ".join(faults - self._faults)))
                waiting += [replace(trial, only=frozenset(part)) for part in parts if part]

    def _evaluate_old(self, trial: Trial) -> _Old:
        assumptions = self._assumptions
        for _ in range(_MOST_ROUNDS):
            self._release()
            assumptions.start(trial, learns=trial.variation is not Variation.NEW)
            side = Side(self._old, assumptions, Atlas(), is_old=True)
            self._sides.append(side)
            side.visit(side.root, self._reach.modules.__contains__)
            readings = list(read_all(side, self._reach))
            if not assumptions.learn():
                break
        if any(name in ("count", "for_each") for each in readings for name in each.names):
            assumptions.offer(Variation.NEW)
        if readings and self._reach.mentions_endpoints:
            assumptions.offer(Variation.ENDPOINT)
        return _Old(side, readings)

    def _release(self) -> None:
        self._pairs = []
        while self._sides:
            self._work += self._sides[-1].work
            self._sides.pop().release()

    def _faults_of(self, side: Side) -> set[str]:
        """Each as a text that names the inputs which may be to blame."""
        if not self._assumptions.used:
            return set()
        faults = side.refused_inputs()
        for failure in side.failures.values():
            faults.add(side.place_of(failure.error, failure.declaration).text)
        impossible = (each for each in side.clusters.values() if each.request.is_impossible)
        return faults | {f"the tier of {each.declaration.name}" for each in impossible}

    def _compare(self, old: _Old, trial: Trial) -> list[Checked]:
        """A difference counts only once the old side has been evaluated with all its samples."""
        for _ in range(_MOST_ROUNDS):
            results = self._against_new(old)
            self._assumptions.learn()
            if not (self._assumptions.has_learnt and any(each.differences for each in results)):
                return results
            old = self._evaluate_old(trial)
        return [
            Checked(each.name, [replace(d, is_sure=False) for d in each.differences])
            for each in results
        ]

    def _against_new(self, old: _Old) -> list[Checked]:
        self._assumptions.learns = False
        new = Side(self._new, self._assumptions, old.side.atlas, is_old=False)
        self._sides.append(new)
        new.visit(new.root, self._is_wanted)
        handover = Handover(new)
        results = [compare_readings(old.side, new, each, handover) for each in old.readings]
        if self._assumptions.trial.variation is Variation.NEW:
            return [each for each in results if any(d.is_sure for d in each.differences)]
        clusters = Clusters(old.side, new, handover)
        results[:0] = clusters.compare()
        self._pairs = clusters.pairs
        results += exposed_values(old.side, new)
        if not (old.side.failures or any(isinstance(e.result, NoValue) for e in old.readings)):
            results += list(broken_values(old.side, new, self._reach, results))
        return results

    def _is_wanted(self, module: Declarations) -> bool:
        has_clusters = module in self._new.configuration.with_clusters
        return has_clusters or module.source.folder.name in self._reach.folder_names

    def _narrowed(self, found: dict[object, Found]) -> dict[object, Found]:
        """With the one input that shows a difference by itself, where there is one."""
        if not found:
            return found
        trial, varied = self._assumptions.trial, list(self._assumptions.varied)
        waiting = set(found) if varied[1:] else set()
        names = words_in(" ".join(_code_of(each.difference) for each in found.values()))
        for symbol in sorted(varied, key=lambda each: not is_among(each, names))[:_MOST_NARROWINGS]:
            alone = replace(trial, only=frozenset([symbol]))
            results = self._compare(self._evaluate_old(alone), alone) if waiting else []
            for each in (each for result in results for each in result.differences):
                if each.is_sure and each.cause in waiting:
                    waiting.remove(each.cause)
                    found[each.cause] = Found(each, self._assumptions.inputs(""))
        return found


def _without_suspects(varied: list[Symbol], blamed: set[str]) -> list[list[Symbol]]:
    """Or each half, if no input is named."""
    kept = [each for each in varied if not is_among(each, blamed)]
    if len(kept) < len(varied):
        return [kept]
    half = len(varied) // 2
    return [varied[:half], varied[half:]] if half else []


def _code_of(difference: Difference) -> str:
    places = filter(None, [difference.old_place, difference.new_place])
    return " ".join(place.text for place in places if not isinstance(place.node, Block))
