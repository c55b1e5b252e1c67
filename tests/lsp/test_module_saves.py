"""`on-save = "module"`"""

import pytest
from lsprotocol import types

from ..integrations.project import CLUSTER, READER, lay_out
from .editor import Editor, apply_edits


@pytest.fixture
def outputs(editor, main):
    settings = 'on-save = "module"\n'
    lay_out(main.parent, {"main.tf": CLUSTER, "outputs.tf": READER, ".tf-migrate.toml": settings})
    editor.open(main, CLUSTER)
    return main.with_name("outputs.tf")


def said(editor):
    return editor.messages.pop().message


def test_the_other_files_are_written_only_once_the_buffer_is_saved(editor, main, outputs):
    text = apply_edits(CLUSTER, editor.format(main))
    assert "advanced_cluster" in text and outputs.read_text() == READER

    editor.type(main, text)
    assert editor.format(main) == []
    editor.save(main, text.replace("  ", "\t"))
    assert "advanced_cluster" in outputs.read_text()
    assert said(editor).startswith("Migrated on disk: outputs.tf.")


def test_a_save_that_did_not_take_the_edits_migrates_all_on_disk(editor, main, outputs):
    editor.format(main)
    editor.save(main, CLUSTER)
    assert "advanced_cluster" in main.read_text() and "advanced_cluster" in outputs.read_text()
    assert said(editor).startswith("Migrated on disk: main.tf, outputs.tf.")
    assert editor.format(main) == []  # The buffer is out of date until it is reloaded.


def test_another_buffer_with_unsaved_changes_stops_it(editor, main, outputs):
    editor.open(outputs, READER + "# not saved\n")
    assert editor.format(main) == []
    editor.save(main, CLUSTER)
    assert (main.read_text(), outputs.read_text()) == (CLUSTER, READER)


def test_a_file_edited_between_the_edits_and_the_save_is_kept(editor, main, outputs):
    text = apply_edits(CLUSTER, editor.format(main))
    outputs.write_text("# other\n")
    editor.save(main, text)
    assert outputs.read_text() == "# other\n"
    assert "outputs.tf: cannot write this: the file was edited" in said(editor)


def test_a_save_after_the_code_action_leaves_the_other_buffers_to_the_editor(editor, main, outputs):
    editor.open(outputs, READER)
    text = apply_edits(CLUSTER, editor.format(main))
    (action,) = editor.actions(main, ["refactor.rewrite"])
    changes = action.edit.changes or {
        each.text_document.uri: each.edits for each in action.edit.document_changes
    }
    editor.type(outputs, apply_edits(READER, changes[outputs.as_uri()]))
    editor.save(main, text)
    assert outputs.read_text() == READER and editor.messages == []


def test_a_buffer_typed_in_between_the_edits_and_the_save_is_not_written_under(
    editor, main, outputs
):
    text = apply_edits(CLUSTER, editor.format(main))
    editor.open(outputs, READER + "# not saved\n")
    editor.save(main, text)
    assert outputs.read_text() == READER
    assert "outputs.tf has unsaved changes. Undo" in said(editor)


def test_it_speaks_again_once_the_files_are_reverted_on_disk(editor, main, outputs):
    editor.save(main, CLUSTER)
    assert said(editor).startswith("Migrated on disk")
    main.write_text(CLUSTER)
    outputs.write_text(READER)
    assert "advanced_cluster" in apply_edits(CLUSTER, editor.format(main))


def test_it_outlives_its_working_directory(tmp_path, monkeypatch):
    gone, file = tmp_path / "gone", tmp_path / "db" / "main.tf"
    lay_out(file.parent, {"main.tf": CLUSTER, ".tf-migrate.toml": 'exclude = ["old"]\n'})
    gone.mkdir()
    monkeypatch.chdir(gone)
    editor = Editor(types.ClientCapabilities())
    monkeypatch.chdir(tmp_path)
    gone.rmdir()
    editor.open(file, CLUSTER)
    assert "advanced_cluster" in apply_edits(CLUSTER, editor.format(file))
    editor.quit()
