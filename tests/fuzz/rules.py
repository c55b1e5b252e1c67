"""Fuzzes the rules with changed copies of the test cases."""

import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

from tf_migrate.atlas.migrate import migrate
from tf_migrate.engine.checks import accept
from tf_migrate.engine.findings import INTERNAL_ERROR
from tf_migrate.hcl.syntax.errors import HclSyntaxError
from tf_migrate.hcl.syntax.parser import parse
from tf_migrate.options import Options

from ..hcl.formatting import format_text
from ..loading import load_groups
from .mutate import mutate, shrink
from .reshape import reshape
from .watch import Fault, signature, time_limit

CASES = Path(__file__).parents[1] / "cases"
_SUFFIXES = (".tf", ".tofu", ".hcl")


def fuzz_rules(random, folder=CASES):
    """Yields an outcome's name or a Fault for each changed case, without end."""
    cases = [files for case in sorted(folder.iterdir()) if (files := _read_case(case))]
    donors = [parse(text) for files in cases for text in files.values()]
    shrunk = set()
    while True:
        files = _changed(random, random.choice(cases), donors)
        options = Options(
            target=random.choice((1, 2, 2)),
            shards=random.choice(("dynamic", "repeat")),
            assume_root=True,
        )
        try:
            outcome = check(files, options)
        except Exception as error:
            if signature(error) not in shrunk and not isinstance(error, TimeoutError):
                shrunk.add(signature(error))
                files = _smallest(files, options, signature(error))
            outcome = Fault(error, files, f"--target {options.target} --shards {options.shards}")
        yield outcome


def check(files, options):
    """Names what the rules did, or raises."""
    with time_limit():
        after = _rewritten(files, options)
        if after == files:
            return "left alone"
        assert _rewritten(after, options) == after, "a second run changes more"
        for name, text in files.items():
            if Path(name).suffix in _SUFFIXES and format_text(text) == text:
                assert format_text(after[name]) == after[name], "no longer formatted"
        return "rewritten"


def _rewritten(files, options):
    after = dict(files)
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(text.encode())
        for modules in load_groups([root], ["mongodbatlas"]).groups:
            # These checks find output that does not parse, lost comments and dangling references.
            result = accept(modules, migrate(modules, options))
            for finding in result.findings:
                assert finding.kind is not INTERNAL_ERROR, finding.message
            after |= {file.path.relative_to(root).as_posix(): file.after for file in result.files}
    return after


def _read_case(case):
    files = {}
    for path in sorted(case.rglob("*")):
        if path.suffix in _SUFFIXES and not path.name.startswith("."):
            with suppress(HclSyntaxError, UnicodeDecodeError):
                files[path.relative_to(case).as_posix()] = parse(path.read_bytes().decode()).text
    return files


def _changed(random, files, donors):
    """Makes several changes, and keeps those after which the file still parses."""
    documents = {name: parse(text) for name, text in files.items()}
    sizes = [len(text) + 1 for text in files.values()]
    for name in random.choices(list(files), sizes, k=random.choice((2, 4, 8, 16))):
        document, donor = documents[name], random.choice([documents[name], random.choice(donors)])
        with suppress(HclSyntaxError):
            if random.random() < 0.1:
                documents[name] = parse(mutate(random, document.text, [donor.text]))
            else:
                documents[name] = parse(reshape(random, document, donor))
    saved = random.choice([str, format_text, format_text, _as_saved_on_windows])
    return {name: saved(document.text) for name, document in documents.items()}


def _as_saved_on_windows(text):
    lines = text.removeprefix("\ufeff").replace("\r\n", "\n").rstrip("\n").split("\n")
    return "\ufeff" + "\r\n".join(lines)


def _smallest(files, options, fault):
    def fails_with(name, text):
        try:
            parse(text)
        except HclSyntaxError:
            return False
        try:
            check(files | {name: text}, options)
        except Exception as error:
            return signature(error) == fault
        return False

    for name in files:
        smaller = "" if fails_with(name, "") else shrink(files[name], partial(fails_with, name))
        files = files | {name: smaller}
    return {name: text for name, text in files.items() if text}
