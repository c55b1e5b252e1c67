"""Compares environments, and puts what was found into words."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from ..errors import describe_crash
from ..findings import Finding, Kind, Location
from ..result import ClusterRow, Comparison, Sameness
from ..terraform.config.declarations import Declaration
from .differences import Difference
from .evaluation.environments import Configuration, Environment
from .evaluation.reach import Reach
from .evaluation.sides import Version
from .findings import NOT_COMPARED
from .provider.forms import Form
from .trials import Found, Trials, Verdict

if TYPE_CHECKING:
    from .rows import Row

_OTHER_STATE = "its backend has changed, so the state has to be moved there"
_STILL_ON_1 = "its clusters are written for provider 2.x, and a constraint still admits only 1.x"


class Compared(Struct, frozen=True):
    """One environment, on both sides."""

    name: str
    environment: Environment  # On the old side.
    verdict: Verdict

    def keeping(self, judge: Callable[[Difference], Difference | None]) -> "Compared":
        """With each difference as `judge` gives it back, if it does."""
        judged = ((judge(each.difference), each.inputs) for each in self.verdict.found)
        found = [Found(difference, inputs) for difference, inputs in judged if difference]
        return replace(self, verdict=replace(self.verdict, found=found))

    @property
    def unread_calls(self) -> list[Location]:
        """Of remote modules that use the provider, and are not installed."""
        calls = (call for module in self.environment.start.code() for call in module.remote_calls)
        return [call.location for call in calls if call.names_provider and not call.installed]

    @property
    def is_empty(self) -> bool:
        return self.verdict.is_empty and not self.unread_calls

    @property
    def summary(self) -> Comparison:
        if any(each.difference.is_sure for each in self.verdict.found):
            return Comparison(self.name, Sameness.DIFFERENT)
        has_gaps = self.verdict.found or self.verdict.gaps or self.unread_calls
        return Comparison(self.name, Sameness.PARTLY_COMPARED if has_gaps else Sameness.SAME)

    def rows(self, locate: Callable[["Row"], Location]) -> Iterator[ClusterRow]:
        remarks: dict[Declaration, list[str]] = {}
        for each in (found.difference for found in self.verdict.found):
            halves = ", and ".join(filter(None, [each.old, each.new]))
            remarks.setdefault(each.about, []).append(f"{each.subject} {halves}")
        for row in self.verdict.rows:
            to_check = tuple(remarks.get(row.old, ()))
            yield ClusterRow(row.address, locate(row), row.before, row.after, to_check, self.name)


def compare_environment(
    name: str,
    before: tuple[Configuration, Environment],
    after: tuple[Configuration, Environment],
    reach: Reach,
    *,
    target: int | None = None,
    with_rows: bool = True,
) -> Compared:
    """`target` is the provider that the new side is written for, if that is known."""
    was, now = (each.syntax(environment.root) for each, environment in (before, after))
    gaps = [] if _backend(before[1]) == _backend(after[1]) else [_OTHER_STATE]
    if target is None:
        is_converted = now.in_attributes > was.in_attributes
        stays_on_1 = now.in_blocks or now.requires_1 or _texts(before[1]) == _texts(after[1])
        gaps += [_STILL_ON_1] if is_converted and now.requires_1 else []
        target = 2 if is_converted or not stays_on_1 else 1
    new = replace(version_of(*after), refuses_blocks=now.requires_2 and not was.requires_2)
    new = replace(new, form=Form.CURRENT) if target == 2 else new
    try:
        verdict = Trials(version_of(*before), new, reach).run(with_rows)
    except MemoryError:
        raise
    except Exception as error:  # It says nothing about the code, so it must not refuse that.
        gap = f"the comparison failed, please report it: {describe_crash(error)}"
        verdict = Verdict([], [], [gap], is_empty=False)
    return Compared(name, before[1], replace(verdict, gaps=verdict.gaps + gaps))


def version_of(configuration: Configuration, environment: Environment) -> Version:
    """Blocks show code for 1.x, even if its constraint has been raised already."""
    syntax = configuration.syntax(environment.root)
    form = Form.PREVIEW if syntax.in_attributes else Form.BLOCKS
    is_on_2 = syntax.requires_2 and (syntax.in_attributes or not syntax.in_blocks)
    return Version(configuration, environment, Form.CURRENT if is_on_2 else form)


def _backend(environment: Environment) -> list[str]:
    settings = environment.root.definitions("terraform")
    blocks = ((file, b) for file, _, each in settings for b in each.body.blocks("backend", "cloud"))
    return [word for file, block in blocks for word in file.document.source(block).split()]


def _texts(environment: Environment) -> list[str]:
    return [file.document.text for each in environment.root.source.code() for file in each.files]


class Wording(Struct, frozen=True):
    """How to name a line of either side, and where a finding stands."""

    old_line: Callable[[Location], str]
    new_line: Callable[[Location], str]
    locate: Callable[[Difference], Location]
    in_report: Callable[[Location], Location]  # For a place on the old side.


def findings_of(
    environments: Sequence[Compared], kind: Kind, wording: Wording
) -> Iterator[tuple[Difference, Finding]]:
    """One for each cause, which names the first environment that shows it."""
    causes: dict[object, tuple[Found, list[str]]] = {}
    for compared in environments:
        for found in compared.verdict.found:
            key = found.difference.cause, found.difference.is_sure
            names = causes.setdefault(key, (found, []))[1]
            names += [] if names[-1:] == [compared.name] else [compared.name]
    for found, (name, *others) in causes.values():
        difference = found.difference
        where = name + (f" and {len(others)} more" if others else "")
        where += f", with {found.inputs}" if found.inputs else ""
        chosen = kind if difference.is_sure else NOT_COMPARED
        message = f"in {where}: {_sentence(difference, wording)}"
        yield difference, chosen.at(wording.locate(difference), message)


def gaps_in(environments: Sequence[Compared], wording: Wording) -> Iterator[Finding]:
    for each in environments:
        place = wording.in_report(Location(each.environment.start.folder))
        yield from (NOT_COMPARED.at(place, f"in {each.name}: {gap}") for gap in each.verdict.gaps)


def _sentence(difference: Difference, wording: Wording) -> str:
    sides = (
        (difference.old, difference.old_place, wording.old_line),
        (difference.new, difference.new_place, wording.new_line),
    )
    halves = (f"{text} ({line(at.location)})" if at else text for text, at, line in sides if text)
    return f"{difference.subject} {', and '.join(halves)}"
