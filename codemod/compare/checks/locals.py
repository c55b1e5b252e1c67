"""Terraform evaluates every local, so a new one must have a value even if nothing reads it."""

from collections.abc import Iterator

from ...terraform.values.exact.errors import EvaluationError, NoValue
from ..differences import Aspect, Checked, Difference
from ..evaluation.arguments import Place
from ..evaluation.instances import Instance
from ..evaluation.sides import Side


def broken_locals(old: Side, new: Side) -> Iterator[Checked]:
    for address, instance in new.instances.items():
        before = old.instances.get(address)
        clusters = old.configuration.contents(before.module).clusters if before else []
        for name in instance.module.locals if before and clusters else ():
            if before and (error := _new_error(before, instance, name)):
                # A rewrite names its locals after their cluster.
                about = next((each for each in clusters if name.startswith(each.name)), clusters[0])
                subject, place = f"local.{name}", new.place_of(error, about)
                fails = f"no longer evaluates: {error.message}"
                found = Difference(Aspect.READER, subject, "", fails, None, place, about)
                yield Checked(subject, [found])


def _new_error(before: Instance, after: Instance, name: str) -> NoValue | None:
    if name not in before.module.locals:
        return _error(after, name)
    was, now = (Place(*each.module.locals[name][-1]).text for each in (before, after))
    return None if was == now or _error(before, name) else _error(after, name)


def _error(instance: Instance, name: str) -> NoValue | None:
    try:
        instance.local(name)
    except NoValue as error:
        return error if isinstance(error, EvaluationError) else None
    return None
