import pytest

from ..samples import VERSIONS
from .project import CLUSTER, READER, documented, lay_out, needs, read, rewritten, run

pytestmark = needs("nvim")

WAIT_FOR_DIAGNOSTICS = """
assert(vim.wait(60000, function() return #vim.diagnostic.get(0) > 0 end), "no diagnostics")
"""
MIGRATE_THE_MODULE = """
local shown = false
vim.lsp.handlers["window/showMessage"] = function() shown = true end
vim.lsp.buf.code_action({ context = { only = { "refactor" } }, apply = true })
assert(vim.wait(60000, function() return shown end), "no next steps")
vim.cmd.wall()
"""


def edit(files, keys, tmp_path):
    """Opens main.tf with the documented settings, and returns the files as Neovim leaves them."""
    settings = documented("editors.md", "Neovim")
    script = f'vim.cmd.edit("main.tf") {WAIT_FOR_DIAGNOSTICS} {keys}'
    lay_out(tmp_path, {"init.lua": settings, "script.lua": script})
    lay_out(tmp_path / "my infra", files)
    homes = {f"XDG_{name}_HOME": str(tmp_path) for name in ("CONFIG", "DATA", "STATE", "CACHE")}
    command = ["nvim", "--headless", "-u", "../init.lua", "-l", "../script.lua"]
    done = run(command, tmp_path / "my infra", **homes)
    assert done.returncode == 0, done.stderr
    return {name: read(tmp_path / "my infra" / name) for name in files}


def as_on_windows(text):
    return "\ufeff" + text.replace("\n", "\r\n")


@pytest.mark.parametrize(
    "text", [CLUSTER, as_on_windows(f"{CLUSTER}\n{READER}")], ids=["plain", "windows"]
)
def test_saving_migrates_the_file(text, tmp_path):
    files = {"main.tf": text}
    assert edit(files, "vim.cmd.write()", tmp_path) == rewritten(files, tmp_path / "cli") != files


def test_saving_leaves_a_cluster_that_another_file_reads(tmp_path):
    files = {"main.tf": CLUSTER, "outputs.tf": READER}
    assert edit(files, "vim.cmd.write()", tmp_path) == files


MODULE = {"main.tf": CLUSTER, "outputs.tf": as_on_windows(READER), "versions.tf": VERSIONS}
WHOLE_MODULE = {**MODULE, ".tf-migrate.toml": 'on-save = "module"\n'}
SAVE_AND_WAIT = """
local shown = false
vim.lsp.handlers["window/showMessage"] = function() shown = true end
vim.cmd.write()
assert(vim.wait(60000, function() return shown end), "no message")
"""
# A request sends the buffer's pending changes, and its answer comes after all that was sent.
CATCH_UP = """
local params = vim.lsp.util.make_formatting_params()
assert(vim.lsp.buf_request_sync(0, "textDocument/formatting", params, 60000))
"""
OPEN_THE_READER = """
vim.cmd.split("outputs.tf")
assert(vim.wait(60000, function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end))
"""


def test_by_default_one_hint_offers_the_module_action(tmp_path):
    keys = """
    local severity = vim.diagnostic.severity
    assert(#vim.diagnostic.get(0, { severity = severity.ERROR }) == 0, "errors")
    local hints = vim.diagnostic.get(0, { severity = severity.HINT })
    assert(#hints == 1 and hints[1].message:find("migrate this module"), vim.inspect(hints))
    vim.cmd.write()
    """
    assert edit(MODULE, keys, tmp_path) == MODULE


def test_a_save_can_migrate_the_whole_module(tmp_path):
    keys = f"""{OPEN_THE_READER} vim.cmd.wincmd("p") {SAVE_AND_WAIT}
    vim.cmd.checktime()
    assert(vim.fn.join(vim.fn.getbufline("outputs.tf", 1, "$")):find("advanced"), "not reloaded")
    """
    after = edit(WHOLE_MODULE, keys, tmp_path)
    assert after == rewritten(WHOLE_MODULE, tmp_path / "cli") != WHOLE_MODULE


def test_an_unsaved_buffer_keeps_a_save_from_migrating_the_module(tmp_path):
    keys = f"""{OPEN_THE_READER}
    vim.fn.append("$", "# not saved")
    {CATCH_UP}
    vim.cmd.wincmd("p")
    vim.cmd.write()
    {CATCH_UP}
    """
    assert edit(WHOLE_MODULE, keys, tmp_path) == WHOLE_MODULE


def test_the_module_action_edits_a_file_that_was_not_open(tmp_path):
    files = {"main.tf": CLUSTER, "outputs.tf": as_on_windows(READER)}
    assert edit(files, MIGRATE_THE_MODULE, tmp_path) == rewritten(files, tmp_path / "cli") != files
