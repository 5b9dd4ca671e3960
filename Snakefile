# Can syntax be learned from raw speech? See README.md and config.yaml.

from pathlib import Path

from speechsyntax.plan.dag import Dag, SubmittedDag
from speechsyntax.store.layout import WORKSPACE

if workflow.is_main_process:

    # With --directory, the working folder may have no config.yaml of its own.
    configfile: "config.yaml" if Path("config.yaml").exists() else Path(workflow.basedir, "config.yaml")


# Dag validates the config. A job on a compute node does not read the config at all.
dag = Dag(config, workflow.configfiles) if workflow.is_main_process else SubmittedDag()
RULES = WORKSPACE / "workflow" / "rules"


include: RULES / "common.smk"
include: RULES / "inputs.smk"
include: RULES / "corpora.smk"
include: RULES / "apc.smk"
include: RULES / "benchmark.smk"
include: RULES / "gan.smk"
include: RULES / "report.smk"
include: RULES / "publish.smk"


rule all:
    default_target: True
    input:
        dag.targets(),
