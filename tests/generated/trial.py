"""Rewrites a module at once and in a random series of partial runs, and judges both."""

import shutil
import subprocess
import sys
from enum import StrEnum
from random import Random

_COMMAND = [sys.executable, "-m", "tf_migrate", "rewrite"]
_RULES = ["advanced-cluster", "attribute-syntax,num-shards", "stale-reads", "provider-version"]


class Verdict(StrEnum):
    RIGHT = "right"
    REFUSED = "refused"
    WRONG = "wrong"
    INVALID = "invalid"  # The generator's own fault: Terraform rejects the input.


class Ended(Exception):
    def __init__(self, verdict, reason):
        super().__init__(reason)
        self.verdict = verdict


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def trial(seed, files, folder, judge):
    """The verdict and its reason. `folder` keeps before/, full/ and series/."""
    before, full, series = (folder / name for name in ("before", "full", "series"))
    write(before, files)
    try:
        _finish(shutil.copytree(before, full), "one run")
        _judge(judge, before, full, "one run")
        shutil.copytree(before, series)
        random = Random(seed)
        steps = [_partial_run(random, series) for _ in range(random.randint(1, 3))]
        route = "after " + "; ".join(steps)
        _finish(series, route)
        if _texts(series) != _texts(full):
            _judge(judge, before, series, route)
    except Ended as end:
        return end.verdict, str(end)
    return Verdict.RIGHT, ""


def _rewrite(folder, *arguments, text=None):
    command = [*_COMMAND, *arguments]
    done = subprocess.run(command, cwd=folder, input=text, capture_output=True, text=True)
    if done.returncode > 1 or "internal-error" in done.stderr:
        raise Ended(Verdict.WRONG, f"rewrite {' '.join(arguments)}: {done.stderr}")
    return done


def _finish(folder, route):
    done = _rewrite(folder, ".")
    if done.returncode:
        errors = (line for line in done.stderr.splitlines() if "error[" in line)
        raise Ended(Verdict.REFUSED, f"{route}: {next(errors, done.stderr)}")
    if _rewrite(folder, ".", "--check").returncode:
        raise Ended(Verdict.WRONG, f"{route}: a second run is not content")


def _partial_run(random, folder):
    file = random.choice(sorted(path.relative_to(folder) for path in folder.rglob("*.tf")))
    arguments = random.choice(
        [
            [str(file.parent)],
            [str(file.parent), "--keep-versions"],
            [".", "--keep-versions"],
            [".", "--select", random.choice(_RULES)],
            ["-", "--stdin-filename", str(file)],
        ]
    )
    done = _rewrite(folder, *arguments, text=(folder / file).read_text())
    if arguments[0] == "-":
        (folder / file).write_text(done.stdout)
    return "rewrite " + " ".join(arguments)


def _judge(judge, before, after, route):
    command = [judge, before, after, "--target", "2"]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode > 2:
        sys.exit(f"The judge could not run: {done.stderr}")
    if done.returncode:
        verdict = Verdict.WRONG if done.returncode == 1 else Verdict.INVALID
        raise Ended(verdict, f"{route}: {done.stdout}{done.stderr}")


def _texts(folder):
    return {path.relative_to(folder): path.read_text() for path in folder.rglob("*.tf")}
