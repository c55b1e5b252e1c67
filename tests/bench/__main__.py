"""Prints the speed and memory table. Name benchmarks as arguments to run only those."""

import os
import platform
import shutil
import sys
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import hcl2

from tf_migrate.hcl.syntax.parser import parse

from . import estates, growth, inputs
from .editor import editing
from .timing import medians, peak_mib, run, seconds

COMMAND = str(Path(sys.executable).with_name("tf-migrate"))
TERRAFORM = shutil.which("terraform") or shutil.which("tofu")


def rewrite(folder, files):
    """Times a real rewrite in place, of freshly written files."""
    inputs.write(folder, files)
    taken = seconds(run, COMMAND, "rewrite", folder)
    texts = ((folder / name).read_bytes() for name in files if ".tf" in name)
    assert not any(b'"mongodbatlas_cluster"' in text for text in texts)
    return taken


def fmt(folder, files, *flags):
    inputs.write(folder, files)
    return seconds(run, TERRAFORM, "fmt", *flags, folder)


def monorepo(folder):
    files = inputs.monorepo()
    theirs = partial(fmt, folder, files, "-check", "-recursive")
    times = medians(5, partial(rewrite, folder, files), theirs)
    count = sum(name.endswith(".tf") for name in files)
    work = (
        f"Rewrite {count:,} files, 250 with a cluster, among {len(files) - count:,} Terragrunt"
        f" files, scripts and documents ({megabytes(files):.0f} MB)"
    )
    yield compare(work, *times, "`terraform fmt -check -recursive`")


def one_file(folder):
    files = {"main.tf": inputs.one_file()}
    times = medians(101, partial(rewrite, folder, files), partial(fmt, folder, files))
    yield compare("Rewrite one file, cold process", *times, "`terraform fmt`")


def on_save(folder):
    command = (COMMAND, "rewrite", "-", "--stdin-filename", folder / "main.tf")
    ours = partial(run, *command, stdin=inputs.filler(inputs.FILE_SIZE).encode())
    times = medians(41, partial(seconds, ours), partial(seconds, run, sys.executable, "-c", "pass"))
    yield compare("On-save filter, nothing to migrate", *times, "`python -c pass`")


def language_server(folder):
    files = {"main.tf": inputs.one_file()}
    inputs.write(folder, files)
    samples = []
    for _ in range(5):  # Python speeds up what has run often, so no server gets to run for long.
        with editing(COMMAND, folder / "main.tf") as editor:
            ours = partial(seconds, editor.type_and_fix_all)
            samples.append(medians(21, ours, partial(fmt, folder, files)))
    times = map(median, zip(*samples, strict=True))
    yield compare("Fix-all through the running language server", *times, "`terraform fmt`")


def parsing(folder):
    texts = [inputs.one_file()] * 25
    hcl2.loads(texts[0])  # Neither side is charged for loading its grammar.
    parse(texts[0])
    readers = (lambda read=read: [read(text) for text in texts] for read in (parse, hcl2.loads))
    ours, theirs = medians(5, *(partial(seconds, reader) for reader in readers))
    size = sum(map(len, texts)) / 1e6
    measured = f"{size / ours:.2f} and {size / theirs:.2f} MB/s"
    ratio = theirs / ours
    yield "Parsing", measured, f"{ratio:.1f} times python-hcl2"


def scaling(folder):
    shapes = {
        "clusters": inputs.many_clusters,
        "readers": inputs.many_readers,
        "modules": inputs.many_modules,
        "file size": inputs.large_file,
        "Terragrunt units": growth.units,
        "clusters in JSON": growth.json_clusters,
        "clusters in a for_each map": growth.fleet,
        "environments in a map": growth.environments,
        "locals that each name the last twice": growth.diamond,
        "locals in a chain": growth.local_chain,
        "conditionals in a chain": growth.conditional_chain,
    }
    for name, shape in shapes.items():
        large, small = shape(10), shape(1)
        here = folder / name
        times = medians(
            3, partial(rewrite, here / "10", large), partial(rewrite, here / "1", small)
        )
        yield compare(f"Ten times the {name}", *times, "the time")

        if (size := megabytes(large)) < 0.2:  # Too little to show in memory.
            continue
        inputs.write(here / "10", large)
        peak = peak_mib(run, COMMAND, "rewrite", here / "10")
        inputs.write(here / "1", small)
        added = peak - peak_mib(run, COMMAND, "rewrite", here / "1")
        rate = added / (size - megabytes(small))
        measured = f"{peak:.0f} MiB at its peak on {size:.2f} MB"
        yield "Its memory", measured, f"{rate:.0f} MiB per added MB"


def estate(folder):
    """With the exit status that each must give, so that no failure is timed by mistake."""
    shapes = {
        "roots with a constraint each": (estates.roots_with_constraints, 0),
        "units that share one YAML file": (estates.units_in_one_yaml, 0),
        "shards in a local, refused": (lambda scale: (growth.absurd_count(scale), ["rewrite"]), 1),
        "units with dependencies, in `status`": (estates.status_of_dependent_units, 0),
        "roots in `compare`": (estates.compared_roots, 0),
        "roots in `tidy`": (estates.tidied_roots, 0),
        "plans in `plan --from`": (estates.plans_from_a_pipeline, 0),
        "scaled clusters in `verify`": (estates.scaled_clusters_in_a_plan, 1),
        "resources with secrets in `verify`": (estates.secrets_in_a_plan, 1),
    }

    def measure(how, here, shape, status):
        files, words = shape
        inputs.write(here, files)
        return how(partial(run, folder=here, status=status), COMMAND, *words)

    for number, (name, (shape, status)) in enumerate(shapes.items()):
        sizes = [(folder / f"{number}-{scale}", shape(scale), status) for scale in (10, 1)]
        times = medians(3, *(partial(measure, seconds, *each) for each in sizes))
        work, measured, ratio = compare(f"Ten times the {name}", *times, "the time")
        large, small = (measure(peak_mib, *each) for each in sizes)
        yield work, measured, f"{ratio}, {large / small:.2f} times the memory"


def compare(work, ours, theirs, baseline):
    measured = f"{ours * 1000:,.0f} and {theirs * 1000:,.0f} ms"
    ratio = ours / theirs
    return work, measured, f"{ratio:.2f} times {baseline}"


def megabytes(files):
    return sum(map(len, files.values())) / 1e6


def main(names):
    if not TERRAFORM:
        sys.exit("The benchmark compares with `terraform fmt`: put terraform or tofu on PATH.")
    baseline = run(TERRAFORM, "version").decode().splitlines()[0]
    machine = f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}"
    print(f"Python {platform.python_version()}, {baseline}, {machine}. Medians of wall time.\n")
    print("| Work | Measured | Ratio |\n|---|---|---|")
    with TemporaryDirectory() as scratch:
        rewrite(Path(scratch), {"main.tf": inputs.one_file()})  # Caches the grammar.
        for benchmark in (monorepo, one_file, on_save, language_server, parsing, scaling, estate):
            if not names or benchmark.__name__ in names:
                for cells in benchmark(Path(scratch, benchmark.__name__)):
                    print("|", " | ".join(cells), "|", flush=True)


main(sys.argv[1:])
