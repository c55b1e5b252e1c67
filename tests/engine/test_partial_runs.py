"""Over random repositories, paths and exclusions: a command leaves the other roots alone.

Each root is held to provider 1.x, so it evaluates as before only if what it runs keeps its bytes.
The generator records what that is, and asks the product nothing.
"""

import json
import os
from pathlib import Path
from random import Random

import pytest

from ..roots.samples import BACKEND
from ..samples import BROKEN, UNRELATED, VERSIONS, call
from ..terragrunt.layouts import generate, unit
from ..verify.plans import ADVANCED, change, cluster, plan
from ..verify.sources import resource

OLD_CLUSTER = """\
resource "mongodbatlas_cluster" "db" {
  project_id                  = "p1"
  name                        = "db"
  provider_name               = "AWS"
  provider_region_name        = "EU_WEST_1"
  provider_instance_size_name = "M30"
}
"""
MODULES = {
    "modules/a/main.tf": OLD_CLUSTER,
    "modules/b/main.tf": OLD_CLUSTER,
    "modules/app/main.tf": call("../a", "inner") + call("../name", "name"),
    "modules/name/main.tf": UNRELATED,
}
# The files that each module runs, and the calls from it to its cluster.
RUNS = {
    "a": ({"modules/a/main.tf"}, ""),
    "b": ({"modules/b/main.tf"}, ""),
    "app": ({f"modules/{name}/main.tf" for name in ("app", "a", "name")}, "module.inner"),
}
LOCK = 'provider "registry.example/mongodb/mongodbatlas" {\n  version = "1.41.1"\n}\n'


class Repository:
    def __init__(self, tree, seed):
        self.tree, self.random = tree, Random(seed)
        self.files = {".git/HEAD": "", "common/versions.txt": VERSIONS, **MODULES}
        self.files["live/root.hcl"] = generate()
        self.runs, self.addresses = {}, {}
        for number in range(self.random.randint(2, 4)):
            add = self.random.choice([self._add_root, self._add_root, self._add_unit])
            add(f"e{number}", self.random.choice(list(RUNS)))
        tree.write(self.files)
        roots = list(self.runs)
        self.inside = self.random.sample(roots, self.random.randint(1, len(roots) - 1))
        self.outside = [root for root in roots if root not in self.inside]

    def _add_root(self, name, module):
        folder, (runs, inner) = f"envs/{name}", RUNS[module]
        own = {"main.tf": BACKEND + call(f"../../modules/{module}", "db")}
        own |= self.random.choice(
            [
                {"versions.tf": VERSIONS},
                {"versions.tf": Path("../../common/versions.txt")},
                {".terraform.lock.hcl": LOCK},
            ]
        )
        self.files |= {f"{folder}/{file}": text for file, text in own.items()}
        self.runs[folder] = runs | {f"{folder}/{file}" for file in own}
        self.addresses[folder] = f"module.db.{inner}".rstrip(".")

    def _add_unit(self, name, module):
        folder, (runs, inner) = f"live/{name}", RUNS[module]
        self.files[f"{folder}/terragrunt.hcl"] = unit(f"../../modules//{module}")
        self.runs[folder] = runs | {f"{folder}/terragrunt.hcl", "live/root.hcl"}
        self.addresses[folder] = inner

    def break_a_root(self):
        """Sometimes one that is left out does not parse."""
        if self.random.random() < 0.3:
            root = self.outside[0]
            name = f"{root}/{'main.tf' if root.startswith('envs') else 'terragrunt.hcl'}"
            self.tree.write({name: self.tree.read(name) + BROKEN})

    def arguments(self):
        """Paths or exclusions that leave the outside roots out."""
        if self.random.random() < 0.5:
            return [".", *(f"--exclude={root}" for root in self.outside)]
        shared = [name for name in ("modules", "common") if self.random.random() < 0.85]
        return [*self.inside, *shared]

    def seen_from_outside(self):
        names = {name for root in self.outside for name in self.runs[root]}
        listings = {root: sorted(os.listdir(root)) for root in self.outside}
        return {name: self.tree.read(name) for name in names} | listings

    def applied_states(self):
        for number, root in enumerate(self.inside):
            moved = {"mode": "managed", "type": ADVANCED, "name": "db"}
            moved |= {"module": self.addresses[root], "instances": [{"attributes": {}}]}
            state = {"version": 4, "serial": 1, "resources": [moved]}
            self.tree.write({f"{number}.json": json.dumps(state)})
            yield f"--state={root}={number}.json"


def over_seeds(count):
    return pytest.mark.parametrize("repository", range(count), indirect=True)


@pytest.fixture
def repository(tree, request):
    return Repository(tree, request.param)


@over_seeds(20)
def test_a_partial_run_and_a_save(repository, cli):
    repository.break_a_root()
    before = repository.seen_from_outside()
    done = cli("rewrite", *repository.arguments())
    assert done.status in (0, 1) and repository.seen_from_outside() == before
    for name in ("modules/a/main.tf", "modules/b/main.tf"):
        if name in before:
            saved = cli("rewrite", "-", "--stdin-filename", name, stdin=before[name])
            assert saved.out == before[name]


@over_seeds(30)
def test_only(repository, cli):
    repository.break_a_root()
    before = repository.seen_from_outside()
    for root in repository.inside:
        assert cli("rewrite", "--only", root).status == 0
        assert repository.seen_from_outside() == before
    assert cli("rewrite", "--check", *(f"--only={root}" for root in repository.inside)).status == 0


@over_seeds(10)
def test_advice_and_tidying(repository, cli):
    assert cli("rewrite").status == 0
    repository.break_a_root()
    arguments = [*repository.arguments(), *repository.applied_states()]
    before = repository.seen_from_outside()
    findings = json.loads(cli("status", *arguments, "--format=json").out)["findings"]
    advised = {each["path"] for each in findings if each["name"] == "handover-done"}
    assert advised.isdisjoint(before)
    assert cli("tidy", *arguments).status == 0 and repository.seen_from_outside() == before


@over_seeds(10)
def test_fixing_one_root(repository, tree, cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert cli("rewrite").status == 0
    tree.write({f"modules/{name}/main.tf": resource("paused = true") for name in "ab"})
    repository.break_a_root()
    before, flags = repository.seen_from_outside(), []
    for number, root in enumerate(repository.inside):
        drift = change(
            cluster(paused=False), cluster(paused=True), module=repository.addresses[root]
        )
        tree.write({f"{number}.json": json.dumps(plan(drift, timestamp=str(number)))})
        flags += [f"--from={root}={number}.json", f"--adopt={drift['address']}"]
    done = cli("plan", *repository.arguments(), *flags, "--fix")
    assert done.status == 1 and "paused" in done.out
    assert repository.seen_from_outside() == before
