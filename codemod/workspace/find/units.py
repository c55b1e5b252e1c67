"""Finds Terragrunt's units, with the module that each runs and the files that it adds to it."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from ...findings import Finding, Location
from ...hcl.syntax.errors import HclSyntaxError
from ...terraform.config.frozen import Frozen, Reason, WrittenIn
from ...terragrunt.findings import UNRESOLVED
from ...terragrunt.generated import generated_text
from ...terragrunt.repository import Repository
from ...terragrunt.resolved import pattern_of
from ...terragrunt.stacks import find_units
from ...terragrunt.stitched import StitchedText
from ...terragrunt.units import Generated, Unit, is_remote
from .. import files
from .folders import Folder, TextFile, UnitFolder, users_of_needles
from .remote import WithCallees, cached_module, find_installed, working_copies
from .scope import GivenPaths
from .sources import names_needle, note_sources
from .variable_files import VARIABLE_SUFFIXES

_GENERATED_SUFFIXES = (*files.SUFFIXES, *VARIABLE_SUFFIXES)
# Only through these names can a text read a resource without naming its provider.
_INDIRECT_READ = re.compile(r"\b(module|local|var|data|terraform_data)\.")
_LAST_FOLDER = re.compile(r'/([\w.-]+)/?["?]')


def survey_units(
    paths: Sequence[str],
    scope: GivenPaths,
    needles: tuple[str, ...],
    read: Callable[[str], str | None],
    with_callees: WithCallees,
) -> tuple[list[UnitFolder], list[Finding]]:
    repository = Repository(read, scope.trees, scope.tops)
    units, stack_gaps = find_units(repository, paths)
    surveyor = _Surveyor(repository, scope, needles, with_callees)
    findings = [
        UNRESOLVED.at(passage.location, cause)
        for passage, cause in stack_gaps
        if names_needle(passage.file.text, needles) and not scope.excludes(passage.file.path)
    ]
    return [surveyor.folder(unit) for unit in units], findings


def suspect_lost_units(folders: list[Folder]) -> None:
    """A unit whose module was not found is of concern if it names one that uses a needle."""
    users = (each for each in users_of_needles(folders) if not isinstance(each, UnitFolder))
    names = {os.path.basename(each.path) for each in users}
    for folder in (each for each in folders if isinstance(each, UnitFolder) and each.is_scanned):
        unit = folder.unit
        if folder.runs or folder.is_cached or not (unit.source or unit.gaps):
            continue
        source = pattern_of(unit.source[0]) if unit.source else ""
        text = unit.configuration.file.text if unit.configuration else ""
        named = {os.path.basename(source), *_LAST_FOLDER.findall(text)}
        is_like_user = not folder.remote_sources and not names.isdisjoint(named)
        folder.is_relevant |= is_like_user or names_needle(f"{source} {text}", folder.needles)


def guess_modules(units: Sequence[UnitFolder], modules: Mapping[str, str]) -> None:
    """A unit that cannot be worked out is taken to run a module that it names.

    `modules` has the folder of each by its last name.
    """
    for folder in units:
        unit = folder.unit
        if (unit.source or unit.gaps) and not (folder.runs or folder.remote_sources):
            texts = [layer.file.text for layer in unit.layers]
            texts.append(files.rough_text(os.path.join(unit.original, files.TERRAGRUNT_FILES[0])))
            named = (modules.get(name) for text in texts for name in _LAST_FOLDER.findall(text))
            folder.runs = next(filter(None, named), None)
            folder.is_guessed = True


def unread_units(
    paths: Sequence[str], folders: list[Folder], needles: Sequence[str]
) -> Iterator[Finding]:
    """A terragrunt.hcl.json is of concern if it names, or stands in, a module with a needle."""
    names = {os.path.basename(each.path) for each in users_of_needles(folders)}
    for path in map(Path, paths):
        text = files.text_or_none(path) or ""
        if names & {path.parent.name, *_LAST_FOLDER.findall(text)} or names_needle(text, needles):
            yield UNRESOLVED.at(Location(path), "a unit in JSON is not read, nor are its inputs")


def why_frozen(text: StitchedText, folder: UnitFolder) -> WrittenIn | None:
    for path in sorted(file.path for file in text.files):
        if reason := folder.why_frozen(path):
            return WrittenIn(os.path.basename(path), reason)
    return None


class _Surveyor:
    def __init__(
        self,
        repository: Repository,
        scope: GivenPaths,
        needles: tuple[str, ...],
        with_callees: WithCallees,
    ) -> None:
        self._repository, self._scope = repository, scope
        self._needles, self._with_callees = needles, with_callees

    def folder(self, unit: Unit) -> UnitFolder:
        folder = UnitFolder(unit.folder, [], self._needles, self._scope.why_frozen, unit=unit)
        home = os.path.join(unit.stack or unit.folder, files.TERRAGRUNT_FILES[bool(unit.stack)])
        folder.is_scanned = not self._scope.excludes(home)
        folder.is_named = unit.folder in self._scope.named
        self._find_module(folder)
        if unit.original != folder.runs:
            for own in self._with_callees(unit.original)[:1]:
                folder.files += own.files
                folder.interruption = own.interruption
        for generated in unit.generated:
            if generated.name.endswith(_GENERATED_SUFFIXES):
                self._generate(folder, generated)
        note_sources(folder, (file.text for file in folder.files), folder.runs or unit.original)
        folder.is_relevant |= folder.is_scanned and (
            folder.interruption is not None
            or any(file.mentions_needle or file.problem for file in folder.files)
        )
        return folder

    def _find_module(self, folder: UnitFolder) -> None:
        unit, found = folder.unit, folder.unit.module_folder
        source = unit.source and pattern_of(unit.source[0])
        if source and is_remote(source):
            folder.remote_sources[source] = None
            found = cached_module(unit.folder, source)
        modules = self._with_callees(found) if found else []
        if source in folder.remote_sources:
            folder.is_cached = bool(modules)
            modules = modules if self._is_used_in(modules, folder) else []
        elif unit.source and not found:
            message = f"the module that {_name(unit)} runs was not found"
            folder.findings.append(UNRESOLVED.at(unit.source[1].location, message))
        folder.runs = found if modules else None
        if found and any(module.remote_sources for module in modules):
            for copy in working_copies(unit.folder, source or ""):
                find_installed(found, self._with_callees, copy)

    @staticmethod
    def _is_used_in(cached: list[Folder], folder: UnitFolder) -> bool:
        """By the module itself, and not only by what the unit generated in its cache."""
        names = {generated.name for generated in folder.unit.generated}
        found = (file for module in cached for file in module.files)
        return any(f.mentions_needle and os.path.basename(f.path) not in names for f in found)

    def _generate(self, folder: UnitFolder, generated: Generated) -> None:
        name, contents, overwrites, home = generated
        mentions_needle = any(needle in pattern_of(contents) for needle in self._needles)
        if name.endswith(".json"):
            origin, text = StitchedText([], home), contents.string
            frozen: Frozen | None = Reason.GENERATED_JSON
        else:
            origin = generated_text(contents, home)
            if not self._parses(origin.text):
                origin = generated_text(contents, home, fill_all=True)
            is_seen = (contents.is_known or contents.parts) and self._parses(origin.text)
            text, frozen = origin.text if is_seen else None, why_frozen(origin, folder)

        if text is None:
            if mentions_needle or not contents.parts:
                message = f"the text of {name} is known only once Terragrunt runs"
                folder.findings.append(UNRESOLVED.at(home.location, message))
                folder.is_relevant |= mentions_needle and folder.is_scanned
            return
        if mentions_needle or _INDIRECT_READ.search(text):
            # A file that only lends a value, such as the version, may serve blocks of any name.
            folder.shared += [
                f"{file.path}\0{name if file == home.file or not mentions_needle else ''}"
                for file in origin.files
            ]
        else:
            frozen = frozen or Reason.UNITS_NOT_LOADED
        path = os.path.join(folder.host or folder.path, name)
        folder.files = [file for file in folder.files if not _is_copy(file, generated)]
        folder.files.append(
            TextFile(path, home.file.path, text, frozen, mentions_needle, None, origin)
        )
        if not overwrites:
            folder.kept.add(name)

    def _parses(self, text: str) -> bool:
        return not isinstance(self._repository.document(text), HclSyntaxError)


def _is_copy(file: TextFile, generated: Generated) -> bool:
    return generated.overwrites and os.path.basename(file.path) == generated.name


def _name(unit: Unit) -> str:
    return "/".join(Path(unit.folder).parts[-2:])
