import pytest

from tf_migrate.atlas.provider_schema import TESTED_RELEASE, fields_of, rows

from ..samples import output
from .test_completeness import block, steps
from .test_renamed_types import names

ON_2 = 'terraform {\n  required_providers {\n    mongodbatlas = { version = "~> 2.0" }\n  }\n}\n'
TEAM = 'resource "mongodbatlas_team" "dba" {\n  usernames = []\n}\n'
INVITATION = 'resource "mongodbatlas_org_invitation" "ana" {}\n'
STREAM = 'resource "mongodbatlas_stream_instance" "events" {}\n'


def deprecated():
    for subject in rows():
        fields = fields_of(subject, TESTED_RELEASE[2])
        paths = [path for path, facts in fields.items() if facts.deprecated]
        required = [path for path in paths if fields[path].required]
        for path in required[:1] if len(paths) == len(fields) else paths:
            if path[:-1] not in paths:
                yield subject, path


@pytest.mark.parametrize("subject, path", list(deprecated()))
def test_all_that_the_schema_deprecates_is_named_or_converted(migrate, subject, path):
    fields = fields_of(subject, TESTED_RELEASE[2])
    text = 'variable "x" {}\nprovider "mongodbatlas" {}\n' + block(subject, fields, path)
    if not fields[path].settable:
        text = block(subject, fields) + output(f"{subject}.a{steps(fields, path)}")
    migrated = migrate(ON_2 + text)
    assert ("deprecated" in migrated.names()) != bool(migrated.changed)


def test_one_note_names_all_of_a_cause_in_every_root(run):
    files = {"dev/main.tf": ON_2 + TEAM + STREAM, "prod/main.tf": ON_2 + TEAM + INVITATION}
    users, streams = sorted((each["message"] for each in run(files)), key=len, reverse=True)
    assert "mongodbatlas_team.usernames, mongodbatlas_org_invitation (in 3 places)" in users
    assert users.endswith("guides/atlas-user-management.md") and "stream-workspace" in streams


def test_a_project_that_uses_nothing_deprecated_gets_no_note(run):
    project = 'resource "mongodbatlas_project" "a" {}\n' + output("mongodbatlas_project.a.id")
    assert names(run({"main.tf": ON_2 + project})) == []
