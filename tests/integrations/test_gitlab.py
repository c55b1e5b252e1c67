import yaml

from .project import documented, run, shell


def test_the_documented_job_fails_and_keeps_a_patch_that_makes_it_pass(repository):
    job = yaml.safe_load(documented("pull-requests.md", "GitLab CI"))["tf-migrate"]
    script = "\n".join(job["script"])
    assert shell(script, repository).returncode == 1
    assert run(["git", "apply", *job["artifacts"]["paths"]], repository).returncode == 0
    assert shell(script, repository).returncode == 0
