"""Gives a root a provider constraint of its own, while others still need the one that it shares.

Terraform takes an entry of `required_providers` from the override file that sorts last.
"""

import re
from pathlib import Path
from textwrap import indent

from ...hcl.syntax.parser import parse
from ...needle import NEEDLE
from ...terraform.config.declarations import Declarations
from ...terraform.config.module import Module, SourceFile
from ...terraform.config.versions import Range, provider_constraints, provider_requirements
from ...workspace import files
from ...workspace.find.stages import OVERRIDE_FILE
from .calls import MARK, appended
from .edits import Edits

_ADDED_BLOCK = rf'(?ms)^\r?\n^{re.escape(MARK)}\r?\ngenerate "tf_migrate" \{{.*?^\}}(?:\r?\n)?'


def override_for(before: str, after: str) -> str | None:
    """The block that does what this edit does, if it changes nothing but a requirement."""
    (_, rest), (entries, new_rest) = _requirements(before), _requirements(after)
    if rest != new_rest or not entries:
        return None
    return f"terraform {{\n  required_providers {{\n{indent(entries, '    ')}  }}\n}}\n"


def read_override(module: Module, edits: Edits) -> str | None:
    text = edits.read(home_of(module))
    if not module.is_unit:
        return text if text and text.removeprefix("\ufeff").startswith(MARK) else None
    found = re.search(_ADDED_BLOCK, text or "")
    return found and found[0].partition("<<-EOT")[2].rpartition("EOT")[0]


def add_override(module: Module, block: str, edits: Edits) -> None:
    path = home_of(module)
    if not module.is_unit:
        edits.write(path, f"{MARK}\n{block}")
        return
    settings = f'  path      = "{OVERRIDE_FILE}"\n  if_exists = "overwrite"\n'
    contents = f"  contents  = <<-EOT\n{indent(block, '    ')}  EOT\n"
    generate = f'{MARK}\ngenerate "tf_migrate" {{\n{settings}{contents}}}\n'
    edits.write(path, appended(edits.read(path) or "", generate))


def remove_override(module: Module, edits: Edits) -> None:
    # A unit without a source has it generated into its own folder.
    edits.write(module.folder / OVERRIDE_FILE, None)
    if module.is_unit:
        edits.write(home_of(module), re.sub(_ADDED_BLOCK, "", edits.read(home_of(module)) or ""))


def home_of(module: Module) -> Path:
    return module.folder / (files.TERRAGRUNT_FILES[0] if module.is_unit else OVERRIDE_FILE)


def admitted(text: str) -> list[Range]:
    return [each.admits for each in provider_constraints(_declared(text), NEEDLE)]


def _requirements(text: str) -> tuple[str, str]:
    """The provider's entries, laid out anew, and the text without them."""
    entries, rest = "", text
    for each in reversed(list(provider_requirements(_declared(text), NEEDLE))):
        entry, text_of = each.entry, each.file.document.source
        rest = rest[: entry.start] + rest[entry.end :]
        if each.version:
            lines = f"  source  = {text_of(each.source)}\n" if each.source else ""
            lines += f"  version = {text_of(each.version)}\n"
            entries = f"{entry.name} = {{\n{lines}}}\n{entries}"
    return entries, rest


def _declared(text: str) -> Declarations:
    return Declarations(Module(Path(), [SourceFile(Path(), parse(text))]))
