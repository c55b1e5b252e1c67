"""Past each limit comes a refusal, in a process that has 1 GiB."""

import resource
import subprocess
import sys

import pytest

from ..samples import CLUSTER, SHARDED


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))


def rewrite(*flags):
    command = [sys.executable, "-m", "tf_migrate", "rewrite", *flags]
    return subprocess.run(command, capture_output=True, text=True, preexec_fn=cap_memory)


pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")


def test_a_file_larger_than_memory(tree):
    with open("main.tf", "wb") as file:
        file.truncate(2**31)
    run = rewrite()
    assert run.returncode == 2 and "main.tf: error[file-too-large]" in run.stderr


def test_very_deep_nesting(tree):
    tree.write({"main.tf": CLUSTER + "locals {\n  a = " + "[" * 10**5 + "]" * 10**5 + "\n}\n"})
    run = rewrite()
    assert run.returncode == 2 and "main.tf:9:" in run.stderr and "limit of 200" in run.stderr


def test_a_billion_repeated_shards(tree):
    text = SHARDED.replace("num_shards = 2", f"num_shards = {10**9}")
    tree.write({"main.tf": text})
    run = rewrite("--shards", "repeat")
    assert run.returncode == 1 and "main.tf:7:" in run.stderr
    assert tree.read("main.tf") == text
