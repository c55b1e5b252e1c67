"""Modules as the pipeline loads them, for tests that look at them without running a command."""

from tf_migrate.workspace.load import Loaded, load_batch
from tf_migrate.workspace.scope import GivenPaths
from tf_migrate.workspace.survey import survey


def load_groups(paths, needles, *, exclude=(), search=True):
    batches, findings = survey(GivenPaths(paths, lambda folder: exclude, search=search), needles)
    loaded = Loaded(findings=findings)
    for batch in batches:
        part = load_batch(batch)
        loaded.groups += part.groups
        loaded.findings += part.findings
    loaded.findings = list(dict.fromkeys(loaded.findings))
    return loaded
