"""How far the migration of a module has come, judged from its text alone."""

from collections.abc import Mapping
from pathlib import Path

from ...atlas.old_provider import not_migrated
from ...findings import Finding
from ...needle import NEEDLE
from ...terraform.config.addresses import state_addresses
from ...terraform.config.declarations import Declarations
from ...terraform.config.module import Module
from ...workspace import files
from ...workspace.find.folders import TextFile
from ...workspace.link.parsing import parse_file
from ..pipeline import read_json_blocks
from .findings import COPY_DIFFERS, Stuck


def old_forms(top: Path, texts: Mapping[str, str | None]) -> set[str]:
    return {
        form + _within(top, each) for each in _modules(top, texts) for form in not_migrated(each)
    }


def handovers(top: Path, texts: Mapping[str, str | None]) -> set[str]:
    return {
        f"the `{definition.block.name}` block of {old.type}.{old.name}{_within(top, module)}"
        for module in _modules(top, texts)
        for definition, role, old in state_addresses(module)
        if role == "from" and old.type.startswith(NEEDLE)
    }


def _within(top: Path, module: Declarations) -> str:
    folder = module.source.folder
    return "" if folder == top else f" in {folder.relative_to(top).as_posix()}"


def _modules(top: Path, texts: Mapping[str, str | None]) -> list[Declarations]:
    """`texts` are the files of the module in `top` and of those below it, by name."""
    modules: dict[Path, Module] = {}
    for name, text in texts.items():
        path = top / name
        if text is not None and files.has_suffix(path.name, files.CONFIGURATION_SUFFIXES):
            parsed = parse_file(TextFile(str(path), str(path), text, None))
            if isinstance(parsed, Finding):
                message = f"with the edits of the copy, this does not parse: {parsed.message}"
                raise Stuck(COPY_DIFFERS.at(parsed.location, message))
            modules.setdefault(path.parent, Module(path.parent)).files.append(parsed)
    read_json_blocks(list(modules.values()))
    return [Declarations(module) for module in modules.values()]
