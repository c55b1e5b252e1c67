from ..samples import VERSIONS
from .test_renamed_types import ENTRY


def test_the_import_of_a_renamed_type_is_said_to_fail_under_a_mock(migrate):
    test = 'mock_provider "mongodbatlas" {}\nrun "plans" {}\n'
    files = {"main.tf": VERSIONS + 'provider "mongodbatlas" {}\n' + ENTRY, "a.tftest.hcl": test}
    assert [file for _, file, _ in migrate(files).findings if file != "main.tf"] == ["a.tftest.hcl"]
