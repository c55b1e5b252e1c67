"""The warning for a root whose reads change together with the outputs of another root."""

import os
from collections.abc import Iterable

from ....findings import Kind, Severity
from ...config.declarations import Declaration
from ...config.literals import literal_string
from ..flow.traces import Trace
from .draft import Draft

APPLY_ORDER = Kind(
    "apply-order",
    Severity.WARNING,
    "This code reads the outputs of another root. They change, and it now reads the new ones.",
    "Apply the other root first. Until then, a plan here fails or takes the fallback of a `try`.",
    risks_plan=True,
)


def report_order(draft: Draft, traces: Iterable[Trace]) -> None:
    """To be called for the traces of a read that has been edited."""
    changed = (
        trace for trace in traces if trace.is_whole or trace.is_part or trace.is_changed_value
    )
    for source, reader in dict.fromkeys((trace.source, trace.state) for trace in changed):
        if source and reader:
            message = f"apply {_roots_read_by(reader)} before this is planned"
            draft.report(source, APPLY_ORDER.at(reader.location, message))


def _roots_read_by(reader: Declaration) -> str:
    written = reader.argument("config_path")
    if path := written and literal_string(written[1]):
        return path
    sources = (producer.source for producer in reader.producers)
    folders = (folder for source in sources for folder in source.units or [source.folder])
    here = reader.module.source.folder
    return " and ".join(sorted({os.path.relpath(folder, here) for folder in folders}))
