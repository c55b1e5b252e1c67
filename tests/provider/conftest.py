import pytest

from .deployments import Deployments
from .shape import SHAPES
from .toolchain import MissingTool, Toolchain

TOOLCHAIN = pytest.StashKey[Toolchain]()


@pytest.fixture(scope="session", autouse=True)
def toolchain(pytestconfig):
    try:
        pytestconfig.stash[TOOLCHAIN] = Toolchain.find()
    except MissingTool as error:
        pytest.exit(str(error), returncode=pytest.ExitCode.USAGE_ERROR)
    return pytestconfig.stash[TOOLCHAIN]


@pytest.fixture(scope="session")
def cli_settings(toolchain, tmp_path_factory):
    return toolchain.install(tmp_path_factory.mktemp("providers"))


@pytest.fixture(scope="session")
def deployments(toolchain, cli_settings, pytestconfig, tmp_path_factory):
    cache = pytestconfig.cache.mkdir("provider-deployments")
    scratch = tmp_path_factory.mktemp("deployments")
    deployments = Deployments(SHAPES, toolchain, cli_settings, cache, scratch)
    yield deployments
    deployments.close()


@pytest.fixture
def deployed(deployments, tmp_path):
    """`deployed(shape)` is this test's own copy of a shape that provider 1.x has applied."""
    return lambda name, program="terraform": deployments.copy(name, tmp_path / name, program)


def pytest_terminal_summary(terminalreporter, config):
    if TOOLCHAIN in config.stash:
        terminalreporter.write_line(f"Ran {config.stash[TOOLCHAIN]}. Atlas was simulated.")
