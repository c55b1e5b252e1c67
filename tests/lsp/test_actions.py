import pytest
from lsprotocol import types

from ..integrations.project import CLUSTER, MIGRATED_READER, READER, lay_out, read, rewritten
from ..samples import VERSIONS
from .editor import Editor, apply_edits

FIX_ALL = "source.fixAll.tf-migrate"
MIGRATE_MODULE = "refactor.rewrite.tf-migrate"
TWO_ZONES = """\
resource "mongodbatlas_cluster" "world" {
  project_id                  = "0123456789abcdef01234567"
  name                        = "world"
  cluster_type                = "GEOSHARDED"
  provider_name               = "AWS"
  provider_instance_size_name = "M30"

  dynamic "replication_specs" {
    for_each = ["US_EAST_1", "EU_WEST_1"]
    content {
      zone_name  = replication_specs.value
      num_shards = 1
      regions_config {
        region_name     = replication_specs.value
        priority        = 7
        electable_nodes = 3
      }
    }
  }
}
"""


@pytest.mark.parametrize(
    "text",
    [f"{CLUSTER}\n{READER}", f"\ufeff{CLUSTER}".replace("\n", "\r\n"), f"{CLUSTER}\n{READER}# 🛒"],
    ids=["clean", "bom-and-crlf", "no-final-newline"],
)
def test_fix_all_and_formatting_give_what_the_command_writes(editor, main, tmp_path, text):
    editor.open(main, text)
    (action,) = editor.actions(main, ["source.fixAll"])
    assert (action.kind, action.command) == (FIX_ALL, None)
    assert list(action.edit.changes) == [main.as_uri()]
    edits = editor.format(main)
    assert list(action.edit.changes[main.as_uri()]) == edits

    migrated = apply_edits(text, edits)
    assert migrated == rewritten({"main.tf": text}, tmp_path / "cli")["main.tf"] != text
    editor.type(main, migrated)
    assert editor.actions(main) == []
    assert not main.exists()


@pytest.mark.parametrize(
    ("only", "kinds"),
    [
        (None, [FIX_ALL, MIGRATE_MODULE]),
        (["source"], [FIX_ALL]),
        ([FIX_ALL], [FIX_ALL]),
        (["refactor"], [MIGRATE_MODULE]),
        (["source.fix", "quickfix"], []),
    ],
)
def test_only_the_kinds_asked_for_are_offered(editor, main, only, kinds):
    editor.open(main, CLUSTER)
    assert [action.kind for action in editor.actions(main, only)] == kinds


def test_an_unsaved_reader_stops_a_save_until_it_is_gone(editor, main):
    outputs = main.with_name("outputs.tf")
    lay_out(main.parent, {"outputs.tf": ""})
    editor.open(main, CLUSTER)
    editor.open(outputs, READER)
    assert editor.format(main) == []
    editor.type(outputs, "")
    assert editor.format(main) != []


@pytest.mark.parametrize(
    "files",
    [
        {"outputs.tf": READER},
        {"versions.tf": VERSIONS},
        {".tf-migrate.toml": 'exclude = ["main.tf"]\n'},
    ],
    ids=["reader", "constraint", "settings"],
)
def test_a_change_on_disk_is_seen_without_a_notification(editor, main, files):
    editor.open(main, CLUSTER)
    assert editor.format(main) != []
    lay_out(main.parent, files)
    assert editor.format(main) == []


def test_the_module_action_edits_open_and_closed_files(editor, main, tmp_path):
    files = {"main.tf": CLUSTER, "outputs.tf": READER, "versions.tf": VERSIONS}
    lay_out(main.parent, files | {"main.tf": "", "outputs.tf": f"\ufeff{READER}"})
    editor.open(main, CLUSTER)
    (action,) = editor.actions(main)
    assert action.title == "tf-migrate: migrate this module (3 files)"
    assert {
        name: apply_edits(text, action.edit.changes[main.with_name(name).as_uri()])
        for name, text in files.items()
    } == rewritten(files, tmp_path / "cli")
    assert read(main) == ""


def test_a_risk_to_the_plan_needs_the_module_action_which_repeats_the_warning(editor, main):
    editor.open(main, TWO_ZONES)
    (action,) = editor.actions(main)
    assert action.kind == MIGRATE_MODULE
    editor.execute(action.command)
    shown = editor.messages.pop()
    assert shown.type == types.MessageType.Warning
    assert "do not apply before `tf-migrate verify`" in shown.message


def test_every_stage_of_typing_gets_an_answer(editor, main):
    editor.open(main, "")
    for length in range(0, len(CLUSTER) - 2, 3):
        editor.type(main, CLUSTER[:length])
        assert editor.actions(main) == []
    editor.type(main, CLUSTER)
    assert len(editor.actions(main)) == 2


def test_other_documents_are_left_alone(editor, main):
    for name in ("untitled:Untitled-1", main.with_name("terragrunt.hcl")):
        editor.open(name, CLUSTER)
        assert editor.format(name) == []


def test_a_module_opened_through_a_link_keeps_the_editors_name_for_it(editor, main, tmp_path):
    (tmp_path / "link").symlink_to(main.parent)
    linked = tmp_path / "link/main.tf"
    editor.open(linked, CLUSTER)
    assert [list(each.edit.changes) for each in editor.actions(linked)] == [[linked.as_uri()]] * 2


def test_a_client_may_ask_for_utf8_and_for_versioned_edits(main):
    edit_support = types.WorkspaceEditClientCapabilities(document_changes=True)
    editor = Editor(
        types.ClientCapabilities(
            general=types.GeneralClientCapabilities(position_encodings=["utf-8"]),
            workspace=types.WorkspaceClientCapabilities(workspace_edit=edit_support),
        )
    )
    lay_out(main.parent, {"outputs.tf": READER})
    text = f"{CLUSTER}# 🛒"
    editor.open(main, text)
    actions = editor.actions(main)
    editor.quit()

    assert editor.capabilities.position_encoding == "utf-8"
    opened, closed = actions[0].edit.document_changes
    assert (opened.text_document.version, closed.text_document.version) == (1, None)
    assert apply_edits(text, opened.edits, "utf-8").count("# 🛒") == 2
    assert apply_edits(READER, closed.edits, "utf-8") == MIGRATED_READER
