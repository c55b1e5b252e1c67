"""Checks a rewrite's reads against the provider's schema, trusting nothing that the rules say.

`try`, `can` and `lookup` would hide a wrong read from Terraform, and give their fallback.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..findings import Location, has_errors
from ..options import Options
from ..terraform.config.declarations import Declaration, Declarations, declare
from ..terraform.config.module import Module, Outcome
from ..terraform.config.suppressions import Suppressions
from ..terraform.readers.query.query import Read, find_reads
from .catalogue import all_rules
from .cluster.schema import ADVANCED
from .context import is_in_blocks
from .provider_schema import RELEASES, TESTED_RELEASE, Fields, fields_of
from .read_paths import fits, subject_of

# Rewrites move lines, so a read is known again by its file and the step that fails.
_Mark = tuple[Path, str | int | None]


def misreads(
    before: Sequence[Module], after: Sequence[Module], outcome: Outcome, options: Options
) -> Iterator[tuple[Location, str]]:
    """Each read in the result that the target rejects, though nothing was said or wrong before."""
    wrong = [read for read in _reads(declare(after)) if _is_first_misfit(read, options)]
    excused = Counter(_excuses(before, outcome, options)) if wrong else Counter()
    for read in wrong:
        if excused[mark := (read.scope.file.path, read.key)]:
            excused[mark] -= 1
            continue
        text = " ".join(read.scope.file.document.source(read.expression).split())
        release = TESTED_RELEASE[options.target]
        message = f"provider {release} cannot read {text} from {read.declaration.address}"
        yield Location(
            read.scope.file.path
        ), f"on line {read.location.line} of the result, {message}"


def _reads(modules: Sequence[Declarations]) -> list[Read]:
    declared = (each for module in modules for each in module.all("resource", "data"))
    atlas = (each for each in declared if each.type.startswith("mongodbatlas_"))
    reads = find_reads(modules, atlas).reads
    return [read for read in reads if not read.scope.module.source.is_remote]


def _fields(declaration: Declaration, options: Options) -> Fields:
    subject, target = subject_of(declaration), options.target
    if subject == ADVANCED:  # One that was left as it is keeps its own syntax.
        target = 1 if is_in_blocks(declaration) else 2
    return fields_of(subject, TESTED_RELEASE[target])


def _is_first_misfit(read: Read, options: Options) -> bool:
    fields = _fields(read.declaration, options)
    if not fields or fits(read, fields) or (read.before and not fits(read.before, fields)):
        return False
    # The tests of the rules check what verbs give, and say more plainly what is wrong.
    if any(verb.gives and verb.gives == read.key for rule in all_rules() for verb in rule.verbs):
        return False
    return not (read.is_guarded and read.is_shared)  # It may be meant for the other value.


def _excuses(before: Sequence[Module], outcome: Outcome, options: Options) -> Iterator[_Mark]:
    """Reads that were wrong already, or that the run left knowingly."""
    from .cluster.reads.dialects import tried_in_both, usages_of

    reads = _reads(declare(before))
    suppressions = Suppressions(file for module in before for file in module.files)
    said = {(each.location.path, each.location.line) for each in outcome.findings}
    changed = {change.location for change in outcome.changes}
    skips_rules = any(rule.applies(options) and not options.runs(rule.name) for rule in all_rules())
    leaves_some = skips_rules or has_errors(outcome.findings) or options.target == 1
    clusters = (read for read in reads if read.declaration.type.startswith(ADVANCED))
    deliberate = {usage.first for usage in tried_in_both(usages_of(clusters))}

    def is_left_knowingly(read: Read) -> bool:
        declaration, places = read.declaration, [step.location for step in read.steps]
        if any((at.path, at.line) in said or suppressions.cover(at) for at in places):
            return True
        if declaration.location not in changed:
            is_skipped = leaves_some or suppressions.cover(declaration.location)
        else:  # A cluster is converted whole, but several rules may share another type.
            is_skipped = skips_rules and not declaration.type.startswith(ADVANCED)
        return is_skipped or read.steps[0] in deliberate

    for read in reads:
        subject = subject_of(read.declaration)
        was_valid = any(fits(read, fields_of(subject, release)) for release in RELEASES[:-1])
        is_valid = fits(read, _fields(read.declaration, options))
        if not was_valid or (not is_valid and is_left_knowingly(read)):
            yield read.scope.file.path, read.key
