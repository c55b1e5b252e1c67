import pytest
from lsprotocol.types import ClientCapabilities

from .editor import Editor


@pytest.fixture(scope="package")
def running_editor():
    editor = Editor(ClientCapabilities())
    yield editor
    editor.quit()


@pytest.fixture
def editor(running_editor):
    yield running_editor
    running_editor.close_all()
    messages, running_editor.messages = running_editor.messages, []
    assert messages == []


@pytest.fixture
def main(tmp_path):
    (tmp_path / "my infra").mkdir()
    return tmp_path / "my infra/main.tf"
