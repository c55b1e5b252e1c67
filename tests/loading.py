"""Loads modules as a command would, without running anything on them."""

from tf_migrate.workspace.find.scope import GivenPaths
from tf_migrate.workspace.link.load import Loaded, load_batch
from tf_migrate.workspace.link.survey import survey


def load_groups(paths, needles, *, exclude=(), **choices):
    batches, findings = survey(GivenPaths(paths, lambda folder: exclude, **choices), needles)
    loaded = Loaded(findings=findings)
    for part in map(load_batch, batches):
        loaded.groups += part.groups
        loaded.findings += part.findings
        loaded.entries += part.entries
    loaded.findings = list(dict.fromkeys(loaded.findings))
    return loaded
