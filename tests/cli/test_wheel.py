"""The product as it is installed, away from the checkout."""

import os
import shutil
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import lark
import msgspec

ROOT = Path(__file__).parents[2]


def run(*command, **keywords):
    subprocess.run([str(word) for word in command], check=True, **keywords)


def test_the_wheel_is_complete_and_migrates_the_example(tree):
    source = tree.root / "source"
    for folder in ("codemod", "grammar"):
        shutil.copytree(
            ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    modules = {path.relative_to(source / "codemod") for path in source.glob("codemod/**/*.py")}
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", ".", source)
    [wheel] = tree.root.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {f"tf_migrate/{path.as_posix()}" for path in modules} <= set(archive.namelist())

    # The dependencies that a rewrite needs are lent, so that the test works offline.
    venv.create("env", symlinks=True)
    python = tree.root / "env/bin/python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "-q", wheel)
    tree.write({f"lent/{each.__name__}": Path(each.__file__).parent for each in (lark, msgspec)})
    environment = {**os.environ, "PYTHONPATH": "lent", "XDG_CACHE_HOME": str(tree.root / "cache")}
    shutil.rmtree(source)

    shutil.copytree(ROOT / "examples/shop", "shop")
    run("env/bin/tf-migrate", "rewrite", "shop", env=environment)
    assert "mongodbatlas_advanced_cluster.catalogue.name" in tree.read("shop/users.tf")
    run("env/bin/tf-migrate-atlas", "rewrite", "--check", "shop", env=environment)
