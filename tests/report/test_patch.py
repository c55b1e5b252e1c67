import random
import subprocess
from pathlib import Path

import pytest
from hypothesis import assume, given

from tf_migrate.report.differences import differences
from tf_migrate.report.patch import patch, preview
from tf_migrate.result import FileChange

from .samples import MAIN, quick, texts


def on_disk(name, before="a\n", after="b\n"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(before.encode())
    return FileChange(path, before, after)


def git_apply(files, folder="."):
    command = ["git", "apply"]
    done = subprocess.run(command, input=patch(files).encode(), cwd=folder, capture_output=True)
    return done.returncode


def assert_applies(*files, folder="."):
    assert git_apply(files, folder) == 0
    assert [file.path.read_bytes().decode() for file in files] == [file.after for file in files]


def test_nearby_changes_share_a_hunk_with_three_lines_of_context():
    before = "".join(f"{letter}\n" for letter in "abcdefghijklmnopqr")
    after = before.replace("b", "B").replace("e\n", "").replace("q", "Q")
    assert patch([FileChange(MAIN, before, after)]) == (
        "diff --git a/infra/main.tf b/infra/main.tf\n--- a/infra/main.tf\n+++ b/infra/main.tf\n"
        "@@ -1,8 +1,7 @@\n a\n-b\n+B\n c\n d\n-e\n f\n g\n h\n"
        "@@ -14,5 +13,5 @@\n n\n o\n p\n-q\n+Q\n r\n"
    )


def test_no_changes_make_an_empty_patch():
    assert patch([]) == ""


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a\r\nb\r\n", "a\r\nc\r\n"),
        ("a\r\nb\nc\r\n", "a\r\nx\nc\r\n"),
        ("\ufeffa\nb\n", "\ufeffx\nb\n"),
        ("a\nb", "x\nb"),
        ("a\nb", "a\nb\n\nc"),
        ("a\x0cb\u2028c\rd\n", "a\x0cb\u2028c\rd\ne\n"),
    ],
)
def test_git_applies_it_to_files_as_people_save_them(before, after):
    assert_applies(on_disk("main.tf", before, after))


@quick
@given(texts, texts)
def test_git_applies_it_to_any_text(before, after):
    assume(before != after)
    assert_applies(on_disk("main.tf", before, after))


@pytest.mark.parametrize(
    "name", ["my infra/a b.tf", "données.tf", 'q"\\.tf', "t\tn\n.tf", "-x.tf", "a/b/a.tf"]
)
def test_git_applies_it_to_odd_names(name):
    assert_applies(on_disk(name))


def test_an_absolute_path_and_a_link_name_the_real_file(tmp_path):
    real = on_disk(tmp_path / "shared/versions.tf")
    Path("link.tf").symlink_to(real.path)
    assert_applies(FileChange(Path("link.tf"), "a\n", "b\n"), on_disk(tmp_path / "main.tf"))
    assert Path("link.tf").is_symlink()


@pytest.fixture
def in_a_subfolder(monkeypatch):
    subprocess.run(["git", "init", "-q"], check=True)
    Path("infra").mkdir()
    monkeypatch.chdir("infra")


@pytest.mark.parametrize("folder", [".", ".."])
def test_a_patch_made_in_a_subfolder_applies_there_and_at_the_root(in_a_subfolder, folder):
    assert_applies(on_disk("main.tf"), folder=folder)


def test_a_patch_that_leaves_the_subfolder_is_never_half_applied(in_a_subfolder):
    files = [on_disk("main.tf"), on_disk("../db/cluster.tf")]
    assert git_apply(files) != 0
    assert Path("main.tf").read_text() == "a\n"
    assert_applies(*files, folder="..")


def test_the_preview_spells_out_escapes_and_colours_only_when_asked():
    files = [FileChange(MAIN, "a\r\n", "\x1b[2J\r\n")]
    assert preview(files, colour=False).endswith("@@\n-a\n+\\x1b[2J\n")
    assert preview(files, colour=True).endswith("\x1b[31m-a\x1b[0m\n\x1b[32m+\\x1b[2J\x1b[0m\n")


@pytest.mark.parametrize("variety", [2, 20, 5000])
def test_differences_rebuild_long_texts(variety):
    chance = random.Random(variety)
    old = [str(chance.randrange(variety)) for _ in range(3000)]
    new = [str(chance.randrange(variety)) if chance.random() < 0.1 else line for line in old[40:]]
    rebuilt = list(old)
    for gone, come in reversed(differences(old, new)):
        rebuilt[gone.start : gone.stop] = new[come.start : come.stop]
    assert rebuilt == new


def test_a_long_repetitive_file_gets_only_the_changed_lines():
    old = [line for n in range(2000) for line in (f"resource {n} {{", "old", "same", "}", "")]
    new = ["new" if line == "old" else line for line in old]
    assert [(*gone, *come) for gone, come in differences(old, new)] == [
        (index, index) for index in range(1, len(old), 5)
    ]
