"""Modules and their files, already read and parsed."""

from dataclasses import dataclass, field
from pathlib import Path

from ...findings import Finding, Location
from ...hcl.document import Document
from ...hcl.nodes import Node
from ...result import Change


@dataclass(eq=False, repr=False)
class SourceFile:
    path: Path
    document: Document
    # Why it may be read but not changed, to follow the file's name: "is excluded".
    frozen: str | None = None

    @property
    def is_test(self) -> bool:
        return self.path.suffix == ".hcl"

    @property
    def is_override(self) -> bool:
        return self.path.stem == "override" or self.path.stem.endswith("_override")

    def locate(self, node: Node) -> Location:
        return self.locate_span(node.start, node.end)

    def locate_span(self, start: int, end: int) -> Location:
        return Location(self.path, *self.document.position(start), *self.document.position(end))


@dataclass(eq=False, repr=False)
class Module:
    folder: Path
    # .tf and .tofu files by name, then the test files here and under tests/.
    files: list[SourceFile] = field(default_factory=list)
    json_files: dict[Path, str] = field(default_factory=dict)  # .tf.json and .tofu.json
    # Local modules by their `source` as written, whether in a module call or in a test's run.
    sources: dict[str, "Module"] = field(default_factory=dict)
    is_called: bool = False  # By a `module` block of a scanned module. Tests do not count.
    lock_file: str | None = None
    variable_files: list[str] = field(default_factory=list)  # .tfvars, here or one folder down


@dataclass
class Outcome:
    """What rules decided for one group of joined modules, before it is checked and written."""

    texts: dict[SourceFile, str] = field(default_factory=dict)
    changes: list[Change] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    # Addresses that no longer exist, such as "data.some_type.name". Only the `from` and `to`
    # of a `moved` block and the `from` of a `removed` block may still name them.
    retired: dict[Module, set[str]] = field(default_factory=dict)
