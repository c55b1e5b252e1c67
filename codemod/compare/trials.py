"""Compares one environment, under each set of values that is worth trying."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ..hcl.syntax.nodes import Block
from ..terraform.values.exact.errors import NoValue
from .assumptions import Assumptions, Trial, is_among
from .atlas import Atlas
from .clusters import Clusters
from .differences import Checked, Difference
from .handover import Handover
from .reach import Reach
from .readers import Reading, broken_names, compare_readings, read_all
from .samples import Variation
from .sides import Cluster, Side, Version

_MOST_ROUNDS = 10  # Each gives values to one more level of nested collections and conditions.
_MOST_RETRIES = 6  # Of one trial whose values the old side refuses.
_MOST_NARROWINGS = 12

Pair = tuple[Cluster, Cluster | None]


class Found(NamedTuple):
    difference: Difference
    inputs: str  # The made-up values that show it.


class Verdict(NamedTuple):
    found: list[Found]
    pairs: list[Pair]  # In the first trial.
    is_assumed: bool  # Whether those rest on made-up values, other than names.
    is_empty: bool  # No trial had a cluster or a reader.


class _Old(NamedTuple):
    side: Side
    readings: list[Reading]


class Trials:
    def __init__(self, old: Version, new: Version, reach: Reach) -> None:
        self._old, self._new, self._reach = old, new, reach
        self._assumptions = Assumptions()
        self._faults: set[str] = set()  # Those that the old side has whatever is tried.
        self._pairs: list[Pair] = []
        folders = {each.source.folder.name for each in reach.modules}
        self._wanted_after = new.configuration.with_clusters | {
            each for each in new.configuration.modules if each.source.folder.name in folders
        }

    def run(self) -> Verdict:
        assumptions = self._assumptions
        found: dict[object, Found] = {}
        doubts: dict[object, Found] = {}
        shown: set[str] = set()
        first: Verdict | None = None
        for trial in assumptions.trials():
            for results in self._attempts(trial):
                if first is None:
                    is_assumed = not all(map(assumptions.is_text, assumptions.used))
                    first = Verdict([], self._pairs, is_assumed, False)
                fresh: dict[object, Found] = {}
                for name, differences in results:
                    if trial.variation is not Variation.NEW and all(d.is_sure for d in differences):
                        shown.add(name)
                    for each in differences:
                        into, key = (fresh, cause_of(each)) if each.is_sure else (doubts, name)
                        if key not in found and key not in into:
                            into[key] = Found(each, assumptions.inputs(_code_of(each)))
                found |= self._narrowed(fresh)
        unchecked = [each for name, each in doubts.items() if name not in shown]
        assert first
        return first._replace(found=[*found.values(), *unchecked], is_empty=not (shown or doubts))

    def _attempts(self, trial: Trial) -> Iterator[list[Checked]]:
        """Values that the old side refuses are taken back, so that they do not hide the others."""
        assumptions, waiting = self._assumptions, [trial]
        for attempt in islice(waiting, _MOST_RETRIES):  # Grows as it goes.
            old = self._evaluate_old(attempt)
            faults = self._faults_of(old.side)
            if not assumptions.varied or trial == Trial():
                self._faults |= faults
            if faults <= self._faults:
                yield self._compare(old, attempt)
                continue
            varied = list(assumptions.varied)
            blamed = set(re.findall(r"[\w.-]+", " ".join(faults - self._faults)))
            kept = [each for each in varied if not is_among(each, blamed)]
            half = len(varied) // 2
            parts = (
                [kept]
                if len(kept) < len(varied)
                else [varied[:half], varied[half:]] if half else []
            )
            waiting += [trial._replace(only=frozenset(part)) for part in parts if part]

    def _evaluate_old(self, trial: Trial) -> _Old:
        for _ in range(_MOST_ROUNDS):
            self._assumptions.start(trial, learns=trial.variation is not Variation.NEW)
            side = Side(self._old, self._assumptions, Atlas(), is_old=True)
            side.visit(side.root, self._reach.modules)
            readings = list(read_all(side, self._reach))
            if not self._assumptions.learn():
                break
        if trial == Trial():
            self._offer_more(readings)
        return _Old(side, readings)

    def _offer_more(self, readings: list[Reading]) -> None:
        if any({"count", "for_each"} & {*each.names} for each in readings):
            self._assumptions.offer(Variation.NEW)
        if readings and self._reach.mentions_endpoints:
            self._assumptions.offer(Variation.ENDPOINT)

    def _faults_of(self, side: Side) -> set[str]:
        """Each as a text that names the inputs which may be to blame."""
        if not self._assumptions.used:
            return set()
        faults = side.refused_inputs()
        for declaration, error in side.failures.values():
            faults.add(side.place_of(error, declaration).text)
        impossible = (each for each in side.clusters.values() if each.request.is_impossible)
        return faults | {f"the tier of {each.declaration.name}" for each in impossible}

    def _compare(self, old: _Old, trial: Trial) -> list[Checked]:
        for _ in range(_MOST_ROUNDS):
            results = self._against_new(old)
            self._assumptions.learn()
            if not (self._assumptions.has_learnt and any(each.differences for each in results)):
                break
            old = self._evaluate_old(trial)
        return results

    def _against_new(self, old: _Old) -> list[Checked]:
        self._assumptions.learns = False
        new = Side(self._new, self._assumptions, old.side.atlas, is_old=False)
        new.visit(new.root, self._wanted_after)
        handover = Handover(new)
        clusters = Clusters(old.side, new, handover)
        is_new = self._assumptions.trial.variation is Variation.NEW
        results = [] if is_new else list(clusters.compare())
        failed = old.side.failures or any(isinstance(each.result, NoValue) for each in old.readings)
        results += [] if is_new or failed else broken_names(old.side, new)
        self._pairs = clusters.pairs
        return results + [compare_readings(old.side, new, each, handover) for each in old.readings]

    def _narrowed(self, found: dict[object, Found]) -> dict[object, Found]:
        """With the one input that shows a difference by itself, where there is one."""
        trial, varied = self._assumptions.trial, list(self._assumptions.varied)
        waiting = set(found) if varied[1:] else set()
        names = set(
            re.findall(r"[\w.-]+", " ".join(_code_of(each.difference) for each in found.values()))
        )
        for symbol in sorted(varied, key=lambda each: not is_among(each, names))[:_MOST_NARROWINGS]:
            alone = trial._replace(only=frozenset([symbol]))
            results = self._compare(self._evaluate_old(alone), alone) if waiting else []
            for each in (each for result in results for each in result.differences):
                if each.is_sure and cause_of(each) in waiting:
                    waiting.remove(cause_of(each))
                    found[cause_of(each)] = Found(each, self._assumptions.inputs(""))
        return found


def _code_of(difference: Difference) -> str:
    places = filter(None, [difference.old_place, difference.new_place])
    return " ".join(place.text for place in places if not isinstance(place.node, Block))


def cause_of(difference: Difference) -> object:
    """The same for each shard, instance and environment in which one line makes one mistake."""
    places = (each and (each.file.path, each.node.start) for each in difference[4:6])
    old, new = places
    if difference.old_place and not difference.new:  # The old side fails there.
        return old
    return difference.aspect, old or new, difference.subject.rpartition(".")[2].partition("[")[0]
