"""A migrated shape, applied from nothing on provider 2.x, gives the clusters that it used to."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from .migration import as_configured
from .plans import compare
from .shape import AS_CREATED, SHAPES
from .workspace import Workspace

NAMES = [name for name, shape in SHAPES.items() if 2 in shape.targets]


@pytest.fixture(scope="module")
def created(request, cli_settings, tmp_path_factory):
    """All selected shapes run side by side, because the provider sleeps after each creation."""
    scratch = tmp_path_factory.mktemp("creation")
    selected = [item for item in request.session.items if item.module is request.module]
    names = [item.callspec.params["name"] for item in selected]

    def create(name):
        workspace = Workspace(scratch / name, cli_settings)
        SHAPES[name].copy_to(workspace.folder)
        workspace.rewrite(2)
        workspace.init(provider=2)
        workspace.apply()
        with workspace.atlas() as project:
            return project.clusters

    with ThreadPoolExecutor(len(names)) as pool:
        yield {name: pool.submit(create, name) for name in names}


@pytest.mark.parametrize("name", NAMES)
def test_a_new_environment_gets_the_same_clusters(name, created, deployed):
    old = json.loads((deployed(name).folder / AS_CREATED).read_text())["clusters"]
    assert compare(as_configured(old), as_configured(created[name].result())) == {}
