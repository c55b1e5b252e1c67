"""What provider 1.x left to Atlas when the code omitted it stays as Atlas has it."""


def test_an_hour_and_an_export_that_were_set_in_atlas_are_kept(deployed):
    workspace = deployed("left-to-atlas")
    with workspace.atlas() as project:
        project.maintenance_window["hourOfDay"] = 5
        export = {"exportBucketId": "0123456789abcdef0000000b", "frequencyType": "monthly"}
        project.backup_schedules["vault"] |= {"autoExportEnabled": True, "export": export}
    workspace.init(provider=1)
    workspace.run("apply", "-refresh-only", "-auto-approve")
    assert workspace.plan().summary() == []

    workspace.rewrite(2, "--state=terraform.tfstate")
    workspace.init(provider=2)
    assert workspace.plan().summary() == []
