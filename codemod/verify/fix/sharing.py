"""What else an edit reaches. It must suit every instance of the code, in every plan."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from ...atlas.cluster.snapshot.differences import Difference
from ...hcl.edit.rearrange import Declined
from ...hcl.syntax.nodes import Node
from ...terraform.config.declarations import Declaration, Declarations
from ...terraform.config.module import SourceFile
from ...terraform.config.scope import references
from ...terraform.dumps.values import ValuePath, at_every_index
from ...terraform.readers.flow.places import places
from ...terraform.readers.query.query import Found, Watchable, find_reads
from ...terraform.sources.finder import Source
from ..cluster.planned import PlannedCluster
from ..cluster.types import is_kept

T = TypeVar("T")


class Use(NamedTuple):
    """One planned value that some code gives."""

    cluster: PlannedCluster
    path: ValuePath


class Sharing:
    def __init__(
        self,
        modules: list[Declarations],
        clusters: Sequence[PlannedCluster],
        fixable: Iterable[tuple[PlannedCluster, Difference]],
    ) -> None:
        """`fixable` has the differences that the migration caused, or that are to be adopted."""
        self.modules, self.clusters = modules, clusters
        self.fixable: dict[Use, Difference] = {}
        for cluster, difference in fixable:
            self.fixable.setdefault(Use(cluster, difference.path), difference)
        self.instances: dict[Declaration, list[PlannedCluster]] = defaultdict(list)
        for cluster in clusters:
            self.instances[cluster.resource].append(cluster)
        self._answers: dict[Hashable, Any] = {}

    def once(self, question: Hashable, answer: Callable[[], T]) -> T:
        """Every instance asks about all the others, which would take quadratic time."""
        if question not in self._answers:
            try:
                self._answers[question] = answer()
            except Declined as refusal:
                self._answers[question] = refusal
        found: T | Declined = self._answers[question]
        if isinstance(found, Declined):
            raise found.with_traceback(None)
        return found

    def reads(self, value: Watchable) -> Found:
        """One pass serves all clusters, or the variables or locals of one name in all modules."""
        if isinstance(value, tuple):
            module, name = value
            alike = ((each, name) for each in self.modules if name in each.locals)
            return self._reads(("local", name), alike, lambda found: found.module)[module]
        watched: Iterable[Watchable] = self.instances
        if is_variable := value.keyword == "variable":
            watched = filter(None, (each.find("variable", value.name) for each in self.modules))
        question = ("var", value.name) if is_variable else "clusters"
        return self._reads(question, watched, lambda found: found)[value]

    def _reads(
        self,
        question: Hashable,
        watched: Iterable[Watchable],
        owner: Callable[[Declaration], Hashable],
    ) -> dict[Hashable, Found]:
        def by_owner() -> dict[Hashable, Found]:
            every = find_reads(self.modules, watched)
            found: dict[Hashable, Found] = defaultdict(lambda: Found([], [], {}))
            for read in every.reads:
                found[owner(read.declaration)].reads.append(read)
            for escape in every.escapes:
                found[owner(escape.declaration)].escapes.append(escape)
            return found

        return self.once(("reads", question), by_owner)

    def uses(self, cluster: PlannedCluster, path: ValuePath) -> list[Use]:
        """Every planned value that the same argument, or the same lack of one, gives."""
        source = cluster.source(path)
        question = "uses", source.holder, source.members, path[-1]
        return self.once(question, lambda: list(self._uses(cluster.resource, source, path)))

    def _uses(self, resource: Declaration, target: Source, path: ValuePath) -> Iterator[Use]:
        _check_unshared(target, resource)
        for cluster in self.instances[resource]:
            for other in at_every_index(cluster.planned.values, path):
                found = cluster.source(other)
                if (found.holder, found.members) == (target.holder, target.members):
                    yield Use(cluster, other)
                elif not found.is_omitted and not found.is_written and _encloses(found, target):
                    raise Declined("it is not clear which shards or regions this code describes")


def check_kept(cluster: PlannedCluster) -> None:
    if not is_kept(cluster.change):
        raise Declined(f"{cluster.name} shares this code, and is not kept as it is")


def needs_another(what: str, other: PlannedCluster, asker: PlannedCluster) -> Declined:
    sharer = f"another part of {other.name}" if other is asker else other.name
    return Declined(f"{sharer} shares this code, and needs another {what}")


def _check_unshared(target: Source, resource: Declaration) -> None:
    """Code in a local is the resource's own only if nothing else reads that local."""
    module, file, node = resource.module, target.file, target.anchor
    seen = set()
    while (name := _local_around(module, file, node)) and name not in seen:
        seen.add(name)
        readers = [
            (place.scope, found)
            for place in places(module)
            for found, reference in references(place.attribute.value, place.scope)
            if (reference.kind, reference.names) == ("local", (name,))
        ]
        if len(readers) != 1:
            raise Declined(f"`local.{name}` is used in several places")
        file, node = readers[0][0].file, readers[0][1]


def _local_around(module: Declarations, file: SourceFile, node: Node) -> str | None:
    for name, definitions in module.locals.items():
        if any(its is file and local.start <= node.start < local.end for its, local in definitions):
            return name
    return None


def _encloses(outer: Source, inner: Source) -> bool:
    nodes = outer.members or (outer.anchor,)
    return any(node.start <= inner.anchor.start < node.end for node in nodes)
