"""The steps that docs/migration.md gives for undoing an applied migration."""


def test_the_old_files_and_state_plan_nothing(deployed):
    workspace = deployed("sharded")
    workspace.init(provider=1)
    (workspace.folder / "before.tfstate").write_text(workspace.run("state", "pull"))
    kept = [*workspace.folder.glob("*.tf"), workspace.folder / ".terraform.lock.hcl"]
    originals = {path: path.read_bytes() for path in kept}
    workspace.rewrite(2)
    workspace.init(provider=2)
    workspace.apply()

    for path, data in originals.items():
        path.write_bytes(data)
    workspace.init(provider=1)
    workspace.run("state", "push", "-force", "before.tfstate")

    plan = workspace.plan()
    assert (list(plan.resources), plan.summary()) == (["mongodbatlas_cluster.carts"], [])
