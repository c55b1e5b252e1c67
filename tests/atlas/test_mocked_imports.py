import pytest

from .test_renamed_types import ENTRY, OFFICE, PROJECT, ROOT, calling

MOCK = 'mock_provider "mongodbatlas" {}\nrun "plans" {}\n'


def test_the_import_of_a_renamed_type_is_said_to_fail_under_a_mock(migrate):
    files = {"main.tf": ROOT + ENTRY, "a.tftest.hcl": MOCK}
    assert [file for _, file, _ in migrate(files).findings if file != "main.tf"] == ["a.tftest.hcl"]


@pytest.mark.parametrize("is_overridden", [False, True])
def test_so_is_the_import_of_a_key_assignment(migrate, is_overridden):
    override = (
        "override_resource {\n target = mongodbatlas_api_key_project_assignment.shop_key\n}\n"
    )
    files = {"main.tf": ROOT + PROJECT, "a.tftest.hcl": MOCK + override * is_overridden}
    assert migrate(files).names() == ["test-values"] * (not is_overridden)


def test_only_the_tests_of_the_root_that_imports_are_named(migrate):
    files = {"main.tf": ROOT + calling("./office", 'project = "p1"'), "office/main.tf": OFFICE}
    found = migrate(files | {"a.tftest.hcl": MOCK, "office/a.tftest.hcl": MOCK}).findings
    assert [file for name, file, _ in found if name == "test-values"] == ["a.tftest.hcl"]
