"""What every rule may consult."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain, count
from typing import Any, TypeVar, cast

from msgspec import Struct, field

from ..hcl.edit.edits import Editor
from ..hcl.syntax.nodes import Block
from ..options import Options
from ..terraform.blocks.members import Member, find_field, overridden
from ..terraform.blocks.read_members import MemberReader
from ..terraform.config.addresses import state_addresses
from ..terraform.config.declarations import Declaration, Declarations
from ..terraform.config.module import SourceFile
from ..terraform.config.refusal import Refusal
from ..terraform.config.scope import Scope
from ..terraform.config.versions import Constraint, Range, local_names, provider_constraints
from ..terraform.dumps.providers import is_from_opentofu
from ..terraform.values.evaluate import Evaluator
from .cluster.live import Live, States
from .cluster.syntax import SYNTAX, Syntax
from .pipelines import FindPipelines

T = TypeVar("T")
PROVIDER = "mongodbatlas"
VERSION_2 = Range((2, 0, 0))


class Context(Struct, dict=True):
    modules: Sequence[Declarations]
    options: Options
    evaluator: Evaluator = field(default_factory=Evaluator)
    outer: "Context | None" = None  # Also has the modules that only read the state of these.
    find_pipelines: FindPipelines = lambda folder: ()
    _results: dict[object, Any] = {}

    def once(self, compute: Callable[["Context"], T]) -> T:
        """What several conversions need, worked out for the first of them."""
        if compute not in self._results:
            self._results[compute] = compute(self)
        return cast(T, self._results[compute])

    @cached_property
    def constraints(self) -> list[tuple[Declarations, Constraint]]:
        return [(m, each) for m in self.modules for each in provider_constraints(m, PROVIDER)]

    @property
    def syntax(self) -> Syntax:
        return SYNTAX[self.options.target]

    @property
    def edits_versions(self) -> bool:
        return not self.options.keep_versions and self.options.runs("provider-version")

    @cached_property
    def requires_1(self) -> bool:
        return any(not each.admits.overlaps(VERSION_2) for _, each in self.constraints)

    @cached_property
    def requires_2(self) -> bool:
        return any(each.admits.within(VERSION_2) for _, each in self.constraints)

    @cached_property
    def uses_opentofu(self) -> bool:
        sources = [module.source for module in self.modules]
        has_lock = any(is_from_opentofu(source.lock_file or "") for source in sources)
        return has_lock or any(file.path.suffix == ".tofu" for s in sources for file in s.files)

    @cached_property
    def tests(self) -> list[tuple[Declarations, SourceFile]]:
        return [(m, file) for m in self.modules for file in m.source.files if file.is_test]

    @cached_property
    def is_mocked(self) -> bool:
        return any(
            mocks_atlas(block, module)
            for module, file in self.tests
            for block in file.document.body.blocks("mock_provider")
        )

    def preview(self, declaration: Declaration, *as_blocks: str) -> list[Member]:
        """The members in force, for planning. Faults are left for the edit to report."""
        members: list[Member] = []
        for found in declaration.definitions:
            scope = Scope(declaration.module, found.file, declaration)
            editor = Editor(found.file.document)
            reader = MemberReader(found.block.body, scope, editor, self.evaluator)
            try:
                members = overridden(members, reader.members(*as_blocks))
            except Refusal:
                return []
        return members

    def live(self, resource: Declaration, members: Sequence[Member]) -> Live:
        name = find_field(members, "name")
        return self._states.of(resource, name.term.known.string if name else None)

    @cached_property
    def _states(self) -> States:
        return States(self.modules)

    def free_name(self, old: Declaration, new_type: str) -> str:
        """A name that nothing declares or remembers for the new type."""
        module = old.module

        def is_free(name: str) -> bool:
            is_remembered = (module, old.keyword, new_type, name) in self._remembered
            is_declared = module.find(old.keyword, new_type, name)
            is_wanted = name != old.name and module.find(old.keyword, old.type, name)
            return not (is_remembered or is_declared or is_wanted)

        numbered = (f"{old.name}_migrated_{number}" for number in count(2))
        return next(filter(is_free, chain([old.name, f"{old.name}_migrated"], numbered)))

    @cached_property
    def _remembered(self) -> set[tuple[Declarations, str, str, str]]:
        # A root that went ahead with `--only` already imports to the name that the module will get.
        found = (
            address
            for module in self.modules
            for definition, _, address in state_addresses(module)
            if definition.block.name != "import" or address.module is module
        )
        return {(each.module, each.keyword, each.type, each.name) for each in found}


def mocks_atlas(mock_provider: Block, module: Declarations) -> bool:
    """Under its usual name, or another that the module gives it."""
    labels = mock_provider.labels
    return bool(labels) and labels[0].value in local_names(module, PROVIDER)


def is_in_blocks(resource: Declaration) -> bool:
    """Whether an advanced cluster is written for 1.x, as opposed to 2.x or its preview."""
    return not resource.argument("replication_specs")
