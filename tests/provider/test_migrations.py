"""Every shape plans as promised after a rewrite, or the product warned on the line at fault."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import pytest

from .migration import migrate
from .shape import SHAPES


class Route(NamedTuple):
    shape: str
    target: int
    program: str = "terraform"
    shards: str = "dynamic"

    def __str__(self):
        return f"{self.shape}-target{self.target}-{self.program}-{self.shards}"


ROUTES = [
    Route(name, target, program)
    for name, shape in SHAPES.items()
    for target in shape.targets
    for program in shape.programs
    if (program, target) != ("tofu", 2) or name.startswith("advanced")  # See test_opentofu.py.
] + [
    Route(name, target, shards="repeat")
    for name in ("advanced-two-shards", "advanced-zones", "auto-scaled")
    for target in (1, 2)
]


@pytest.fixture(scope="module")
def migrations(request, deployments, tmp_path_factory):
    """All selected routes run side by side, because the provider sleeps after each update."""
    scratch = tmp_path_factory.mktemp("migrations")
    selected = [item for item in request.session.items if item.module is request.module]
    routes = [item.callspec.params["route"] for item in selected]

    def follow(route):
        workspace = deployments.copy(route.shape, scratch / str(route), route.program)
        state = ["--state=terraform.tfstate"] if SHAPES[route.shape].needs_state else []
        return migrate(workspace, route.target, f"--shards={route.shards}", *state)

    with ThreadPoolExecutor(len(routes)) as pool:
        yield {route: pool.submit(follow, route) for route in routes}


@pytest.mark.parametrize("route", ROUTES, ids=str)
def test_plan_is_as_promised_or_warned_of(route, migrations):
    migration = migrations[route].result()
    shape = SHAPES[route.shape]
    expected = [warning for warning in shape.warnings if route.target in warning["targets"]]

    assert bool(migration.surprises) == bool(expected), "\n".join(migration.surprises)
    lines = (shape.folder / "main.tf").read_text().splitlines()
    for warning in expected:
        warned_lines = [
            lines[finding["line"] - 1].strip()
            for finding in migration.findings
            if (finding["name"], finding["path"]) == (warning["name"], "main.tf")
        ]
        assert warning["line"] in warned_lines, migration.findings
