import json
import re

import cluster
import pytest
from commands import BIN, small_workspace, write_yaml
from jobs import make_ahead

pytestmark = pytest.mark.workflow


def test_a_killed_job_resumes_and_an_edited_config_reaches_no_waiting_job(tmp_path, lacking):
    if not cluster.is_available():
        lacking("SLURM's daemons are not installed, or this is not root")
    config = small_workspace(tmp_path)
    config["corpora"]["cds"] |= {"shards": 1, "epochs": 250}
    config["apc"] |= {"trajectory": {"n": 1}}
    config["controls"]["scorers"] = []
    config["compute"] = {"device": "cpu"}  # the cluster's GPUs are stand-ins
    write_yaml(tmp_path / "config.yaml", config)
    make_ahead(tmp_path, studies=["figure1"], leaving=["split *"])
    profile = tmp_path / "workflow/profiles/slurm/config.yaml"
    profile.write_text(profile.read_text().replace('gpu_partition: ""', 'gpu_partition: "gpu"'))
    log = tmp_path / "snakemake.log"

    with cluster.running_cluster() as slurm, log.open("w") as output:
        quickly = [
            "--slurm-init-seconds-before-status-checks",
            1,
            "--seconds-between-status-checks",
            1,
        ]
        command = [BIN / "snakemake", "results/figure1.pdf", "--profile", profile.parent, *quickly]
        running = slurm.start(*command, cwd=tmp_path, stdout=output, stderr=output)
        try:

            def is_training():
                assert running.poll() is None, log.read_text()
                return next(tmp_path.glob("results/store/train_apc/*seed0*/losses.csv"), None)

            cluster.wait_for(lambda: "split:" in log.read_text() or is_training())
            config["apc"]["learning_rate"] = 0.5
            write_yaml(tmp_path / "config.yaml", config)
            killed = cluster.wait_for(is_training, 300).parent
            queue = slurm.run("squeue", "--all", "--noheader", "--format=%i %P %k")
            assert "train_apc" not in slurm.run("squeue", "--format=%k")  # its partition is hidden
            job, partition = re.search(r"(\d+) (\w+) \S*train_apc\S*seed0", queue).groups()
            slurm.run("scancel", job)
            assert running.wait(600) == 0, log.read_text()
        finally:
            running.kill()
        jobs = slurm.run("scontrol", "show", "job")
        devices = re.findall(r"(?s)rule_train_apc.*?gres[/:]gpu\W(\d)", jobs)

    assert partition == "gpu" and set(devices) == {"1"}
    assert len(re.findall(r"Comment=\S*score_apc", jobs)) == 1
    assert "train_apc cds-n03-seed0 did not finish" in log.read_text()
    first, resumed = json.loads((killed / "training.json").read_text())["attempts"]
    assert first["from_step"] == 0 < resumed["from_step"]  # saved on SIGTERM, before any interval
    steps = json.loads((tmp_path / "results/provenance/figure1.pdf.json").read_text())["steps"]
    trainings = [step for step in steps.values() if step["stage"] == "train_apc"]
    assert [(t["steps"], t["settings"]["training"]["learning_rate"]) for t in trainings] == [
        (1000, 0.001)
    ]
    assert len(list(tmp_path.glob("results/store/train_apc/*"))) == 1
    assert (tmp_path / "results/figure1.pdf").read_bytes().startswith(b"%PDF")
