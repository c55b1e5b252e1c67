"""The program leaves by a short way, which must lose no output and add none."""

import os
import subprocess
import sys

import pytest


def program(*words, **streams):
    # Buffered, as for most users, so that output is still waiting at the end.
    environment = {**os.environ, "PYTHONUNBUFFERED": ""}
    command = [sys.executable, "-m", "tf_migrate", *words]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
    return subprocess.run(command, env=environment, **streams)


def test_buffered_output_arrives_whole():
    buffer = b"size = 1\n" * 3
    run = program("rewrite", "-", "--stdin-filename", "a.tf", input=buffer)
    assert (run.returncode, run.stdout, run.stderr) == (0, buffer, b"")


@pytest.mark.parametrize(
    ("words", "status"), [(["--help"], 0), (["rewrite", "--no-such"], 2), (["rewrite", "gone"], 2)]
)
def test_the_status_is_kept(words, status):
    assert program(*words).returncode == status


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_fails_without_a_traceback():
    with open("/dev/full", "w") as full:
        run = program("--version", stdout=full)
    assert run.returncode and b"Traceback" not in run.stderr


def test_the_language_server_ends_in_silence():
    bodies = [
        b'{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"capabilities": {}}}',
        b'{"jsonrpc": "2.0", "id": 2, "method": "shutdown"}',
        b'{"jsonrpc": "2.0", "method": "exit"}',
    ]
    run = program(
        "lsp", input=b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(b), b) for b in bodies)
    )
    assert (run.returncode, run.stderr) == (0, b"") and b"capabilities" in run.stdout
