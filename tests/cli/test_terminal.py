import sys

import pytest

from tf_migrate.cli import progress

from ..samples import CLUSTER


@pytest.fixture
def run_on(tree, cli, monkeypatch):
    tree.write({"a/main.tf": CLUSTER, "b/main.tf": CLUSTER})
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")

    def run(*terminals, quiet_seconds=3600):
        monkeypatch.setattr(progress, "_QUIET_SECONDS", quiet_seconds)
        for name in terminals:
            monkeypatch.setattr(getattr(sys, name), "isatty", lambda: True)
        return cli("rewrite", "--diff")

    return run


def test_each_stream_has_colour_only_if_it_is_a_terminal(run_on):
    run = run_on("stderr")
    assert "\x1b[" in run.err and "\x1b" not in run.out
    assert "\x1b[" in run_on("stdout").out


@pytest.mark.parametrize(("name", "value"), [("NO_COLOR", "1"), ("TERM", "dumb")])
def test_colour_can_be_turned_off(run_on, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    run = run_on("stdout", "stderr")
    assert "\x1b" not in run.out + run.err


def test_the_progress_bar_shows_on_a_long_run_on_a_terminal_and_is_erased(run_on):
    assert "\r" not in run_on(quiet_seconds=0).err
    assert "\r" not in run_on("stderr").err
    assert "---] 50%\r\x1b[K" in run_on("stderr", quiet_seconds=0).err
