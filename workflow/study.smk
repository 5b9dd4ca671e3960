# Can syntax be learned from raw speech? docs/architecture.md has a picture of these rules.

from pathlib import Path

from speechsyntax.plan.dag import Dag
from speechsyntax.plan.graph import Graph

if workflow.is_main_process:

    # With --directory, the working folder may have no config.yaml of its own.
    configfile: "config.yaml" if Path("config.yaml").exists() else Path(workflow.basedir, "config.yaml")


# Dag validates the config, and plans every job. A job on a compute node does not read the config.
dag = (
    Dag(config, workflow.configfiles, workflow.config_settings)
    if workflow.is_main_process
    else None
)
graph = dag.graph if dag else Graph(planned={})


include: "rules/common.smk"
include: "rules/sources.smk"
include: "rules/corpora.smk"
include: "rules/stimuli.smk"
include: "rules/models.smk"
include: "rules/evaluation.smk"
include: "rules/gan.smk"
include: "rules/twins.smk"
include: "rules/probes.smk"
include: "rules/report.smk"
include: "rules/families.smk"
include: "rules/publish.smk"
include: "rules/resources.smk"
include: "rules/display.smk"


rule all:
    default_target: True
    input:
        dag.targets() if dag else [],
