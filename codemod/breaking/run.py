"""A whole run: every break between two schemas, or those that a configuration hits."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .. import migration
from ..findings import Finding, Location
from ..result import Change, Result
from ..terraform.config.declarations import Declarations, declare
from ..terraform.config.frozen import Reason
from ..terraform.config.module import Module, Outcome
from ..terraform.config.suppressions import Suppressions
from ..terraform.dumps.schema import Category
from ..terraform.readers.rewrite.converge import converge
from ..terraform.values.evaluate import Evaluator
from .diff import Diff
from .findings import BLOCKS_NOT_FIXED, FIELD_READ_ONLY, PROVIDER_REMOVED
from .fix import BlocksToAttributes
from .functions import function_findings
from .judge import Break, judge
from .locate import Hit, Usage
from .reads import FieldRead, field_reads
from .targets import Target, find_targets


def list_breaks(diff: Diff, dump: Path) -> Result:
    where = Location(dump)
    findings = [
        PROVIDER_REMOVED.at(where, f"`{provider.address}` is not in this dump")
        for provider in diff.lost_providers
    ]
    for root in diff.types.values():
        breaks = (found for pair in root.walk() for found in judge(pair))
        findings += [found.at(where) for found in breaks if not _is_implicit_id(found)]
    return Result(findings=findings)


def _is_implicit_id(found: Break) -> bool:
    """The old SDK lists an optional `id` on every type, and refuses it when it is set."""
    old = found.pair.old
    is_id = found.pair.path[1:] == ("id",) and old is not None and old.optional and old.computed
    return found.kind is FIELD_READ_ONLY and bool(is_id)


def check_configuration(
    diff: Diff, path: Path, settings: migration.Settings, *, fix: bool, write: bool
) -> Result:
    step = partial(_check_group, diff=diff, fix=fix)
    result = migration.run(step, [path], settings, needles=_needles(diff), write=write)
    result.findings.sort(key=_reading_order)
    return result


def _needles(diff: Diff) -> list[str]:
    """Every use names the provider or, under another local name, a type with its prefix."""
    roots = (root for root in diff.types.values() if root.category is not Category.FUNCTION)
    return sorted({root.path[0].partition("_")[0] for root in roots})


def _reading_order(finding: Finding) -> tuple[Path, int, int]:
    return finding.location.path, finding.location.line, finding.location.column


def _check_group(group: list[Module], diff: Diff, fix: bool) -> Outcome:
    modules = declare(group)
    files = [file for module in group for file in module.files]
    suppressions = Suppressions(files)
    hits = {
        usage: usage.hits()
        for usage in _usages(modules, diff)
        if not suppressions.cover(usage.head)
    }
    outcome = _fixed(modules, hits, suppressions) if fix else Outcome(findings=_findings(hits))
    for module in modules:
        outcome.findings += function_findings(module, diff)
        outcome.findings += module.source.exits
    excluded = {file.path for file in files if file.frozen is Reason.EXCLUDED}
    excluded |= {file.path for module in group if module.is_bystander for file in module.files}
    outcome.findings = [
        finding
        for finding in outcome.findings
        if finding.kind is BLOCKS_NOT_FIXED
        or not (suppressions.cover(finding.location) or finding.location.path in excluded)
    ]
    return outcome


def _usages(modules: list[Declarations], diff: Diff) -> Iterator[Usage]:
    targets = [
        target
        for module in modules
        if not module.source.is_bystander
        for target in find_targets(module, diff)
    ]
    reads: dict[Target, list[FieldRead]] = defaultdict(list)
    for read in field_reads(modules, targets):
        reads[read.target].append(read)
    evaluator = Evaluator()
    for target in targets:
        yield Usage(target, evaluator, reads[target])


def _findings(hits: dict[Usage, list[Hit]]) -> list[Finding]:
    return [hit.finding for found in hits.values() for hit in found]


def _fixed(
    modules: list[Declarations], hits: dict[Usage, list[Hit]], suppressions: Suppressions
) -> Outcome:
    """Converts what can be converted whole, and reports the rest."""
    conversions = {}
    for usage, found in hits.items():
        places = [hit.finding.location for hit in found if hit.is_fixable]
        is_excluded = all(
            each.file.frozen is Reason.EXCLUDED for each in usage.target.declaration.definitions
        )
        if places and not is_excluded and not any(map(suppressions.cover, places)):
            conversions[usage] = BlocksToAttributes(
                usage.target, usage.old_blocks, usage.left_out_blocks, usage.settled_reads
            )
    draft, refused = converge(modules, conversions.values(), Evaluator())
    outcome, left = Outcome(texts=draft.texts()), dict(hits)
    for usage, conversion in conversions.items():
        for cause in refused.get(conversion.declaration, ()):
            message = f"{usage.target.address} was left as it is: {cause.message}"
            outcome.findings.append(BLOCKS_NOT_FIXED.at(cause.location, message))
        if conversion.declaration in draft.changed:
            outcome.changes.append(Change(conversion.rule, usage.head, conversion.summary))
            outcome.findings += draft.findings.get(conversion.declaration, ())
            left[usage] = [hit for hit in hits[usage] if not hit.is_fixable]
    outcome.findings += _findings(left)
    return outcome
