import pytest
from lsprotocol.types import DiagnosticSeverity, Position

from ..integrations.project import CLUSTER, READER, lay_out


def test_diagnostics_follow_the_buffer_as_it_is_typed(editor, main):
    editor.open(main, "")
    assert editor.diagnostics(main) == []

    editor.type(main, "\n" + CLUSTER)
    (pending,) = [each for each in editor.diagnostics(main) if each.message.startswith("Pending")]
    assert "mongodbatlas_cluster.orders" in pending.message
    assert (pending.range.start, pending.range.end.line) == (Position(1, 0), 1)

    editor.type(main, CLUSTER.removesuffix("}\n"))
    (broken,) = editor.diagnostics(main)
    assert (broken.code, broken.severity) == ("syntax-error", DiagnosticSeverity.Error)

    editor.close_all()
    assert editor.diagnostics(main) == []


@pytest.mark.parametrize(
    ("lead", "start"),
    [("", (0, 11)), ("\ufeff", (0, 12)), ("# \x0c\u2028\r\n", (1, 11))],
)
def test_columns_count_utf16_units(editor, main, lead, start):
    editor.open(main, f'{lead}a = "🛒🛒" ^\n{CLUSTER}')
    (broken,) = editor.diagnostics(main)
    assert broken.range.start == Position(*start)


def test_a_cluster_that_a_save_would_leave_names_the_command(editor, main):
    lay_out(main.parent, {"outputs.tf": READER})
    editor.open(main, CLUSTER)
    assert any("tf-migrate rewrite" in each.message for each in editor.diagnostics(main))


def test_a_reader_is_marked_while_its_cluster_is_in_an_unsaved_buffer(editor, main):
    outputs = main.with_name("outputs.tf")
    editor.open(main, CLUSTER)
    editor.open(outputs, READER)
    assert 1 in [each.range.start.line for each in editor.diagnostics(outputs)]


def test_a_broken_file_that_is_not_open_is_named(editor, main):
    lay_out(main.parent, {"other.tf": "\nlocals { = mongodbatlas }\n"})
    editor.open(main, CLUSTER)
    (broken,) = editor.diagnostics(main)
    assert broken.message.startswith("other.tf:2:")


def test_faulty_settings_are_shown_and_stop_the_rewrite(editor, main):
    lay_out(main.parent, {".tf-migrate.toml": "targte = 1\n"})
    editor.open(main, CLUSTER)
    (fault,) = editor.diagnostics(main)
    assert "'targte'" in fault.message and "'target'" in fault.message
    assert editor.format(main) == editor.actions(main) == []
