"""Finds the module calls of a file, and points each at the module that it calls."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from ...findings import Location
from ...hcl.syntax.nodes import Attribute, Block
from ...terraform.config.literals import literal_string
from ...terraform.config.module import COMPUTED_SOURCE, LocalCall, Module, RemoteCall, SourceFile
from ..find.folders import Folder
from ..find.sources import is_local, names_needle, source_key
from ..findings import OUTSIDE_PATHS


def local_calls(file: SourceFile, folders: Mapping[str, str]) -> Iterator[LocalCall]:
    """`folders` has the one behind each local source."""
    for _, source, location in _module_blocks(file):
        if called := folders.get(source_key(source)):
            yield LocalCall(source, called, location, file.is_test)


def computed_call(files: Iterable[SourceFile]) -> Location | None:
    """The first whose source is an expression."""
    calls = (call for file in files for call in _module_blocks(file))
    return next((place for _, source, place in calls if source.startswith(COMPUTED_SOURCE)), None)


def connect_calls(module: Module, folders: Sequence[Folder], modules: Mapping[str, Module]) -> None:
    """`folders` are its own, and then those of the units that add files to it."""
    for call in module.local_calls:
        if called := modules.get(call.folder):
            module.sources[call.source] = called
            called.is_called |= not call.is_test
            if called.is_outside:
                message = f"the module in {call.source} was read, but cannot be changed"
                module.exits.append(OUTSIDE_PATHS.at(call.location, message))
    if module.is_outside or module.is_bystander:
        module.exits.clear()
    local = {call.source for call in module.local_calls}
    for file in (file for file in module.files if not file.is_test):
        for block, source, location in _module_blocks(file):
            if not is_local(source) and source not in local and block.labels:
                remote = RemoteCall(block.labels[0].value, source, location, False)
                _add_remote(module, remote, block, file, folders, modules)


def _add_remote(
    module: Module,
    call: RemoteCall,
    block: Block,
    file: SourceFile,
    folders: Sequence[Folder],
    modules: Mapping[str, Module],
) -> None:
    from ..find.remote import is_current, is_for_other_provider

    version = block.body.attribute("version")
    wanted = call.source, literal_string(version.value) if version else None
    copies = [each for each in folders[0].installed.get(call.name, ()) if is_current(each, *wanted)]
    if copies and (installed := modules.get(copies[0].folder or "")):
        call.installed = module.sources[call.source] = installed
        installed.is_called = True
    elif copies:
        return
    paths = (each.remote_sources.get(call.source) for each in folders)
    if checkout := modules.get(next(filter(None, paths), "")):
        call.checkout = checkout
        checkout.is_published = True
    providers = block.body.attribute("providers")
    words = f"{call.name} {call.source} {file.document.source(providers) if providers else ''}"
    call.names_provider = bool(copies or checkout) or names_needle(words, folders[0].needles)
    if call.names_provider or not is_for_other_provider(call.source):
        module.remote_calls.append(call)


def _module_blocks(file: SourceFile) -> Iterator[tuple[Block, str, Location]]:
    """Each with its source, and the place of that."""
    body = file.document.body
    for parent in [run.body for run in body.blocks("run")] if file.is_test else [body]:
        for block in parent.blocks("module"):
            attribute = block.body.attribute("source")
            if attribute:
                # OpenTofu lets it be computed, and it is then as unknown as a remote one.
                source = literal_string(attribute.value) or _computed(file, attribute)
                yield block, source, file.locate(attribute)


def _computed(file: SourceFile, source: Attribute) -> str:
    return f"{COMPUTED_SOURCE}{file.document.source(source.value)}"
