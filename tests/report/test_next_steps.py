from pathlib import Path

from msgspec.structs import replace

from tf_migrate.findings import Kind, Location, Severity
from tf_migrate.report import render, rewrite_framing
from tf_migrate.result import EntryKind, EntryPoint, FileChange, Result

MODULE = Path("modules/db")
RENAMED = Kind("renamed-type", Severity.WARNING, "A type has a new name.", "Forget the old one.")
LONG_JUMP = Kind("upgrade-in-steps", Severity.NOTE, "A long jump.", "Go to 1.41 first.")


def entry(folder, kind=EntryKind.ROOT):
    return EntryPoint(Path(folder), kind, frozenset({Path(folder), MODULE}))


def rewritten(*entries, findings=()):
    files = [FileChange(MODULE / "main.tf", "old\n", "new\n")]
    return Result(files, findings=list(findings), entries=list(entries))


def steps(result, paths=(), written=True):
    return list(rewrite_framing(result, written=written, paths=paths).commands)


def asking_for(folder, *commands):
    return replace(RENAMED.at(Location(Path(folder, "main.tf"), 1), "why"), commands=commands)


def test_roots_and_units_are_planned_under_the_paths_that_were_given(tmp_path):
    (tmp_path / "my infra").mkdir()
    result = rewritten(entry("prod"), entry("live/db", EntryKind.UNIT))
    assert steps(result, ["my infra"]) == ["tf-migrate plan 'my infra'"]
    assert steps(result, ["-x/a.tf", "-x/b.tf", "c.tf"]) == ["tf-migrate plan ./-x ."]


def test_a_library_is_validated_and_released_since_it_has_no_state():
    assert steps(rewritten(entry(MODULE, EntryKind.LIBRARY))) == [
        "terraform -chdir=modules/db init -upgrade && terraform -chdir=modules/db validate",
        "# Release modules/db as a major version. Each caller runs: tf-migrate plan",
    ]


def test_a_module_inside_a_library_is_released_with_it():
    libraries = (entry(each, EntryKind.LIBRARY) for each in (MODULE, MODULE / "modules/users"))
    assert steps(rewritten(*libraries))[-1].startswith("# Release modules/db as a major")


def test_a_library_that_did_not_change_is_not_named():
    other = EntryPoint(Path("vpc"), EntryKind.LIBRARY, frozenset({Path("vpc")}))
    assert steps(rewritten(entry("prod"), other)) == ["tf-migrate plan"]


def test_the_commands_of_findings_come_once_for_each_root_before_the_plan():
    findings = [asking_for("prod", f"terraform state rm a.{name}") for name in "xy"]
    findings.append(asking_for(MODULE, "terraform state replace-provider old new"))
    result = rewritten(entry("prod"), entry("live/db", EntryKind.UNIT), findings=findings)
    assert [step.split(" && ") for step in steps(result)] == [
        [
            'terraform -chdir=prod state pull > "$(mktemp ~/prod.tfstate.XXXXXX)"',
            "terraform -chdir=prod state rm a.x",
            "terraform -chdir=prod state rm a.y",
            "terraform -chdir=prod state replace-provider old new",
        ],
        [
            *("(cd live/db", 'terragrunt state pull) > "$(mktemp ~/db.tfstate.XXXXXX)"'),
            *("(cd live/db", "terragrunt state replace-provider old new)"),
        ],
        ["tf-migrate plan"],
    ]


def test_a_command_for_unseen_roots_is_a_comment():
    finding = asking_for(MODULE, "terraform state rm a.x")
    result = rewritten(entry(MODULE, EntryKind.LIBRARY), findings=[finding])
    assert steps(result)[0] == "# In each root that runs it, after a backup: terraform state rm a.x"


def test_a_long_jump_is_said_once_as_the_first_step():
    findings = [LONG_JUMP.at(Location(Path(name)), "the lock file has 1.8.0") for name in "ab"]
    result = rewritten(entry("prod"), findings=findings)
    framing = rewrite_framing(result, written=False)
    assert framing.commands[0].startswith("# First apply the old code on provider 1.41")
    assert framing.commands[1] == "tf-migrate rewrite"
    for format in ("text", "markdown"):
        assert render(result, format, framing).count("1.41") == 1
    assert render(result, "json", framing).count("upgrade-in-steps") == 2
