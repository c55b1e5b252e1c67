"""Terragrunt's units as modules: what each adds to the module that it runs, and gives it."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ...findings import Finding
from ...terraform.config.frozen import Reason
from ...terraform.config.module import Module, RemoteCall, SourceFile
from ...terraform.config.variable_files import loaded_by_themselves
from ...terraform.values.exact.passages import Passage
from ...terragrunt.findings import UNKNOWN_INPUTS, UNRESOLVED
from ...terragrunt.inputs import inputs_text
from ...terragrunt.resolved import WILDCARD, pattern_of
from .. import files
from ..find.folders import Folder, TextFile, UnitFolder
from ..find.remote import is_for_other_provider
from ..find.sources import names_needle
from ..find.units import why_frozen
from ..find.variable_files import VARIABLE_SUFFIXES
from ..findings import OUTSIDE_PATHS
from .evidence import add_tfvars, read_tfvars
from .parsing import parse_file

_DECLARES = re.compile(
    r"^\s*(resource|data|ephemeral|variable|output|module)\s+\"?\w", re.MULTILINE
)


def added_files(unit: UnitFolder) -> list[TextFile]:
    return [file for file in unit.files if not file.path.endswith(VARIABLE_SUFFIXES)]


def variants(
    folder: Folder, units: Sequence[UnitFolder]
) -> Iterator[tuple[list[TextFile], list[UnitFolder]]]:
    """The files of a module, with the units that see them so. Units may add different ones."""
    own = {_name(file): file for file in folder.files}
    if any(unit.is_cached for unit in units):  # Terragrunt copies a unit's files to its cache.
        copies = {_name(file) for unit in units for file in unit.files}
        yield [own[n] for n in own if n not in copies], list(units)
        return
    for unit in units:
        for name in {_name(file) for file in unit.files if file.origin} - unit.kept:
            if name in own and (
                unit.path == folder.path or own[name].frozen is Reason.TERRAGRUNT_COPY
            ):
                del own[name]  # The copy that an earlier run wrote.

    sharing: dict[frozenset[tuple[str, str, str]], list[UnitFolder]] = {}
    for unit in units:
        decisive = (f for f in added_files(unit) if _name(f) in own or _DECLARES.search(f.text))
        sharing.setdefault(frozenset(map(_identity, decisive)), []).append(unit)
    if all(any(name in own for name, _, _ in key) for key in sharing):
        sharing = {frozenset(): [], **sharing}  # What every unit replaces is still migrated.

    for key, members in sharing.items():
        replaced = {name for name, _, _ in key}
        added = {_identity(file): file for unit in members for file in added_files(unit)}
        texts = [file for name, file in own.items() if name not in replaced]
        yield [*texts, *added.values()], members


def _name(file: TextFile) -> str:
    """Files under tests/ keep their folder, so that two of one name stay apart."""
    return file.path if file.path.endswith(files.TEST_SUFFIXES) else os.path.basename(file.path)


def _identity(file: TextFile) -> tuple[str, str, str]:
    return _name(file), str(file.origin.spans()) if file.origin else file.target, file.text


def connect_unit(
    folder: UnitFolder,
    module: Module,
    runs: Module | None,
    others: Mapping[str, Module],
) -> list[Finding]:
    """Fills in the module that stands for a unit, and gives its values to the one that it runs."""
    unit = folder.unit
    module.is_unit, module.runs = True, runs
    module.top = folder.top
    module.stack = Path(unit.stack) if unit.stack else None
    if constraint := unit.terraform_constraint:
        module.terraform_constraint = constraint[0].location, constraint[1]
    module.upstream += map(Path, unit.upstream)
    lock_file = files.text_or_none(Path(unit.original, files.LOCK_FILE))
    findings = list(folder.findings)
    root = runs if runs and folder.host else module
    root.units.append(module.folder)
    if module.is_bystander:
        module.lock_file = lock_file
        module.is_readable &= not unit.gaps and not folder.is_guessed
    else:
        root.lock_file = root.lock_file or lock_file
    if runs:
        findings += give_values(folder, runs, module)
    leaves = folder.is_scanned and runs and runs.is_outside and _mentions_needle(runs, folder)
    if unit.source and leaves:
        message = f"the module in {unit.source[0].string} was read, but cannot be changed"
        module.exits.append(OUTSIDE_PATHS.at(unit.source[1].location, message))

    source = pattern_of(unit.source[0]) if unit.source else ""
    if unit.source and source in folder.remote_sources and (runs or not folder.is_cached):
        written = unit.source[1].text.partition("=")[2].strip() if WILDCARD in source else source
        call = RemoteCall("", written, unit.source[1].location, False, module.runs)
        if checkout := others.get(folder.remote_sources[source] or ""):
            call.checkout = checkout
            checkout.is_published = True
            findings += give_values(folder, checkout, module)
        words = f"{source} {unit.configuration.file.text if unit.configuration else ''}"
        call.names_provider = bool(runs or checkout) or names_needle(words, folder.needles)
        if call.names_provider or not is_for_other_provider(source):
            module.remote_calls.append(call)
    findings += [UNRESOLVED.at(passage.location, cause) for passage, cause in unit.gaps]
    return findings if folder.is_scanned else []


def give_values(folder: UnitFolder, module: Module, own: Module) -> list[Finding]:
    """`own` stands for the unit. It gets the files of its plan, with the one that wins last."""
    unit = folder.unit
    if unit.configuration is None:
        return []
    passed = list(unit.variable_files())
    beside = read_tfvars(module, folder.variable_files, folder)
    given = loaded_by_themselves(beside, Path(unit.original))
    for file in folder.files:
        if file.path.endswith(VARIABLE_SUFFIXES):
            given += add_tfvars(module, file)
    given += read_tfvars(module, map(Path, filter(None, passed)), folder)

    attribute = unit.configuration.body.attribute("inputs")
    home = Passage(unit.configuration.file, 0, 0)
    home = unit.configuration.header(attribute) if attribute else home
    types = {
        block.labels[0].value: constraint.value if constraint else None
        for file in module.files
        for block in file.document.body.blocks("variable")
        for constraint in [block.body.attribute("type")]
        if block.labels and not file.is_test
    }
    text = inputs_text(unit.inputs, types, home)
    folder.input_files |= {*(host.path for host in text.files), *filter(None, passed)}
    path = os.path.join(folder.path, files.TERRAGRUNT_FILES[0])
    inputs = TextFile(path, path, text.text, why_frozen(text, folder), origin=text)
    own.tfvars = [*add_tfvars(module, inputs), *given]
    if None in passed:
        module.unknown_tfvars.append(Path(path))
        own.unknown_tfvars = [Path(path)]
    has_needle = _mentions_needle(module, folder)
    if not unit.inputs.is_known and has_needle and types and not unit.gaps:
        return [UNKNOWN_INPUTS.at(home.location, "not all of these inputs could be worked out")]
    return []


def _mentions_needle(module: Module, folder: Folder) -> bool:
    return any(word in file.document.text for file in module.files for word in folder.needles)


def terragrunt_module(file: TextFile) -> Module:
    parsed = parse_file(file)
    assert isinstance(parsed, SourceFile)
    return Module(parsed.path.parent, [parsed], is_terragrunt=True)
