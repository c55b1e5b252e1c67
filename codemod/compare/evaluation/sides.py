"""One version of one environment, evaluated as far as its clusters need."""

from collections.abc import Callable, Iterator
from functools import partial

from msgspec import Struct

from ...atlas.cluster.snapshot.model import SHARDS
from ...hcl.syntax.nodes import Expression
from ...terraform.config.declarations import Declaration, Declarations
from ...terraform.config.module import SourceFile
from ...terraform.config.versions import required_versions
from ...terraform.values.exact.convert import list_of
from ...terraform.values.exact.errors import NoValue
from ...terraform.values.exact.passages import HostFile
from ...terraform.values.exact.value import NULL, Value, unknown
from ..checks.protections import Ignored, ignored_paths
from ..inputs import samples
from ..inputs.assumptions import ATLAS, Assumptions
from ..provider.answers import Answer, attributes, managed_elsewhere, with_marks
from ..provider.atlas import Atlas, Identity, identity_of
from ..provider.forms import LEGACY, SERVERLESS, Form, schema_of
from ..provider.received import Receiver
from ..provider.requests import Request, request_of
from ..provider.sharing import SharedParts
from .addresses import Address, Key, spelled
from .arguments import META_ARGUMENTS, Arguments, Invalid, Place, expression_of, without
from .environments import Configuration, Environment, is_in_attributes
from .instances import Instance

_NOT_SENT = (*META_ARGUMENTS, "provisioner", "connection")
_OLD_FORMS = {LEGACY: Form.LEGACY, f"{LEGACY}s": Form.LEGACY, SERVERLESS: Form.SERVERLESS}
_SHORT_CIRCUITS_SINCE = (1, 12, 0)
_PER_SHARD = "use_replication_spec_per_shard"


class Version(Struct, frozen=True):
    """All that stays the same from one trial to the next."""

    configuration: Configuration
    environment: Environment
    form: Form  # Of an advanced cluster's data sources, and of resources in attributes.
    refuses_blocks: bool = False


class Cluster(Struct, frozen=True):
    address: Address
    instance: Instance
    declaration: Declaration
    request: Request
    ignored: Ignored


class Failure(Struct, frozen=True):
    declaration: Declaration
    error: NoValue


class Side:
    def __init__(
        self,
        version: Version,
        assumptions: Assumptions,
        atlas: Atlas,
        *,
        is_old: bool,
        guesses_instances: bool = False,
    ) -> None:
        """With `guesses_instances`, an unknown `count` or `for_each` gives one instance."""
        self.guesses_instances = guesses_instances
        self.configuration, self.environment = version.configuration, version.environment
        self.assumptions, self.substitute = assumptions, assumptions.substitute
        self.atlas, self.is_old, self._version = atlas, is_old, version
        self.instance_count = 0
        self.work = 0  # Characters of code that have been evaluated.
        self.on_release: list[Callable[[], None]] = []
        self.validations: list[tuple[Instance, str, tuple[SourceFile, Expression]]] = []
        self.instances: dict[Address, Instance] = {}
        self.clusters: dict[Address, Cluster] = {}
        self.failures: dict[Address, Failure] = {}
        self._managed: dict[Identity, Cluster] = {}
        self._producers: dict[Declarations, Instance | None] = {}
        self._hosts: dict[SourceFile, HostFile] = {}
        self._shared = SharedParts()
        self.root = Instance(self, self.environment, self.environment.root)

    def visit(self, instance: Instance, is_wanted: Callable[[Declarations], bool]) -> None:
        """Evaluates the clusters of a module, and of the wanted ones that it calls."""
        self.instances[instance.address] = instance
        module = instance.module
        for cluster in self.configuration.contents(module).clusters:
            for key in self._keys(instance, cluster):
                address = instance.address_of(cluster, key)
                try:
                    self.clusters[address] = instance.once(self._cluster, instance, cluster, key)
                except NoValue as error:
                    self.failures[address] = Failure(cluster, error)
        for call in module.all("module"):
            callee = module.called.get(call.name)
            for key in self._keys(instance, call) if callee and is_wanted(callee) else ():
                try:
                    self.visit(instance.callee(call, key), is_wanted)
                except NoValue as error:
                    self.failures[instance.address_of(call, key)] = Failure(call, error)

    def release(self) -> None:
        """Its parts refer to each other, and the garbage collector is paused during a run."""
        for clear in self.on_release:
            clear()
        self.__dict__.clear()

    def refused_inputs(self) -> set[str]:
        """The variables whose `validation` fails."""
        refused = set()
        for instance, name, condition in list(self.validations):
            try:
                is_admitted = instance.evaluate(*condition).data is not False
            except NoValue:
                is_admitted = False
            refused |= set() if is_admitted else {f"var.{name}"}
        return refused

    def may_skip_error(self) -> bool:
        """As in `false && x`. The new side must run on every Terraform that the old one ran on."""
        self.atlas.needs_short_circuits |= self.is_old
        stated = required_versions(self.environment.root)
        is_required = any(each.admits.lowest >= _SHORT_CIRCUITS_SINCE for each in stated)
        return self.atlas.needs_short_circuits or is_required

    def host_of(self, file: SourceFile) -> HostFile:
        if file not in self._hosts:
            self._hosts[file] = HostFile(str(file.path), file.document.text)
        return self._hosts[file]

    def place_of(self, error: NoValue, fallback: Declaration) -> Place:
        if isinstance(error, Invalid):
            return error.place
        for file, host in self._hosts.items():
            if error.passage and error.passage.file is host:
                return Place(file, Expression(error.passage.start, error.passage.end))
        return header_of(fallback)

    def producer(self, root: Declarations) -> Instance | None:
        if root not in self._producers:
            found = self.configuration.producing(root)
            self._producers[root] = Instance(self, found, root) if found else None
        return self._producers[root]

    def answer(self, instance: Instance, declaration: Declaration, key: Key) -> Value:
        """The resource or data source, as an expression reads it."""
        read = self._resource_read if declaration.keyword == "resource" else self._data_read
        subject, form = _subject(declaration), self._form_of(declaration)
        return attributes(subject, form, (), partial(read, instance, declaration, key))

    def _keys(self, instance: Instance, declaration: Declaration) -> Iterator[Key]:
        try:
            yield from instance.repeats(declaration)
        except NoValue as error:
            self.failures[instance.address_of(declaration)] = Failure(declaration, error)

    def _form_of(self, declaration: Declaration) -> Form:
        if declaration.type in _OLD_FORMS:
            return _OLD_FORMS[declaration.type]
        if declaration.keyword == "data":
            return self._version.form
        if not is_in_attributes(declaration):
            return Form.BLOCKS
        return Form.CURRENT if self._version.form is Form.CURRENT else Form.PREVIEW

    def _cluster(self, instance: Instance, declaration: Declaration, key: Key) -> Cluster:
        items, form = self.configuration.items(declaration), self._form_of(declaration)
        place = header_of(declaration)
        if form is Form.BLOCKS and self._version.refuses_blocks:
            raise Invalid("provider 2.x does not take blocks in an advanced cluster", place)
        sent = without(items, _NOT_SENT)
        arguments = Arguments(place, sent, instance, instance.repeats(declaration)[key])
        written = Receiver(declaration.type, form, self.assumptions).body(arguments)
        identity = identity_of(written)
        if self.is_old and form is Form.LEGACY and SHARDS not in written:
            self.atlas.name_zone(identity)
        request = request_of(form, arguments, written, self.atlas.unnamed_zone(identity))
        if self._managed:  # Most modules have only one cluster, and so nothing to share.
            request = self._shared.request(request)
        arguments.forget_unless_secret()
        ignored = ignored_paths(items, schema_of(declaration.type, form))
        address = instance.address_of(declaration, key)
        self.atlas.label(identity, spelled(address).replace(f"{declaration.type}.", ""))
        self._managed[identity] = Cluster(address, instance, declaration, request, ignored)
        return self._managed[identity]

    def _resource_read(
        self, instance: Instance, declaration: Declaration, key: Key, name: str
    ) -> Value:
        request = instance.once(self._cluster, instance, declaration, key).request
        answer = instance.once(self._resource_answer, instance, declaration, key)
        value = answer.attribute(name)
        is_marked = request.arguments.has_secrets and name in request.arguments.values
        return with_marks(value, request.arguments.as_value(name)) if is_marked else value

    def _resource_answer(self, instance: Instance, declaration: Declaration, key: Key) -> Answer:
        request = instance.once(self._cluster, instance, declaration, key).request
        label = self.atlas.label(identity_of(request.written), "")
        values, groups = request.snapshot.values, request.snapshot.groups
        variation = self.assumptions.trial.variation
        return Answer(
            values,
            label,
            declaration.type,
            request.form,
            variation,
            groups=groups,
            written=request.written,
        )

    def _data_read(self, instance: Instance, source: Declaration, key: Key, name: str) -> Value:
        items, bound = self.configuration.items(source), instance.repeats(source)[key]

        def argument(name: str) -> Value:
            found = expression_of(items, name)
            value = instance.evaluate(*found, bound) if found else NULL
            return self.assumptions.settled(value, samples.BY_ARGUMENT.get(name, samples.FLAG))

        if name in items:
            return argument(name)
        form, subject = self._form_of(source), _subject(source)
        project = _plain(argument("project_id"))
        is_per_shard = form is Form.CURRENT or argument(_PER_SHARD).data is True
        answer = partial(self._looked_up, subject, form, is_per_shard)
        if "name" in items:
            identity = project, _plain(argument("name"))
            return answer(identity, source.name, form is Form.SERVERLESS).attribute(name)
        if name != "results":
            return unknown(f"{ATLAS}{name} of {source.name}")
        listed = [answer((project, "<a cluster>"), "a cluster", False)]
        if form is not Form.LEGACY:  # The old data source leaves Flex clusters out.
            listed.append(answer((project, "<a Flex cluster>"), "a Flex cluster", True))
        at = (name,)
        return list_of(
            attributes(subject, form, at, partial(each.attribute, at=at)) for each in listed
        )

    def _looked_up(
        self,
        subject: str,
        form: Form,
        is_per_shard: bool,
        identity: Identity,
        label: str,
        is_flex: bool,
    ) -> Answer:
        found = self._managed.get(identity)
        values = found.request.snapshot.values if found else managed_elsewhere(*identity, is_flex)
        shards = values[SHARDS] if isinstance(values[SHARDS], list) else []
        groups = (1,) * len(shards) if is_per_shard else ()
        variation = self.assumptions.trial.variation
        return Answer(
            values, self.atlas.label(identity, label), subject, form, variation, groups=groups
        )


def header_of(declaration: Declaration) -> Place:
    file, _, block = declaration.definitions[0]
    return Place(file, block)


def _plain(value: Value) -> object:
    return value.string if value.is_known else value


def _subject(declaration: Declaration) -> str:
    return declaration.address.rpartition(".")[0]
