"""Terraform evaluates every local and output, so each needs a value even if nothing reads it."""

from collections.abc import Callable, Iterator, Sequence

from ...terraform.config.declarations import Declaration
from ...terraform.values.exact.errors import EvaluationError, NoValue
from ...terraform.values.exact.value import Value
from ..differences import Aspect, Checked, Difference
from ..evaluation.arguments import Place
from ..evaluation.instances import Instance
from ..evaluation.reach import Reach
from ..evaluation.sides import Side

_Read = Callable[[Instance, str], Value]


def broken_values(old: Side, new: Side, reach: Reach, said: Sequence[Checked]) -> Iterator[Checked]:
    """Leaves out an error that has shown in something that reads the value."""
    places = (each.new_place for checked in said for each in checked.differences)
    known = {(place.file, place.node.start) for place in places if place}
    for address, after in new.instances.items():
        before = old.instances.get(address)
        for subject, about, error in _errors(before, after, reach) if before else ():
            place = new.place_of(error, about)
            if (place.file, place.node.start) not in known:
                known.add((place.file, place.node.start))
                fails = f"no longer evaluates: {error.message}"
                found = Difference(Aspect.READER, subject, "", fails, None, place, about)
                yield Checked(subject, [found])


def _errors(
    before: Instance, after: Instance, reach: Reach
) -> Iterator[tuple[str, Declaration, NoValue]]:
    clusters = before.side.configuration.contents(before.module).clusters
    for name, (*_, now) in after.module.locals.items():
        subject, was = f"local.{name}", before.module.locals.get(name)
        is_changed = not was or Place(*was[-1]).text != Place(*now).text
        if not (reach.reads_cluster(before.module, subject) or (clusters and is_changed)):
            continue
        if not (was and _error(Instance.local, before, name)) and (
            error := _error(Instance.local, after, name)
        ):
            # A rewrite names its locals after their cluster.
            named = [each for each in clusters if name.startswith(each.name)]
            read = reach.clusters_behind(before.module, subject)
            yield subject, (read + named + clusters)[0], error
    for output, _ in reach.readers(before.module) if before.address else ():
        name = output.name
        if output.keyword != "output" or not after.module.find("output", name):
            continue
        if not _error(Instance.output, before, name) and (
            error := _error(Instance.output, after, name)
        ):
            yield output.address, output, error


def _error(read: _Read, instance: Instance, name: str) -> NoValue | None:
    try:
        read(instance, name)
    except NoValue as error:
        return error if isinstance(error, EvaluationError) else None
    return None
