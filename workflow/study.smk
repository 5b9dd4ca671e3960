# Can syntax be learned from raw speech? docs/architecture.md tells how these rules work.

from pathlib import Path


# With --directory, the working folder may have no config.yaml of its own.
configfile: "config.yaml" if Path("config.yaml").exists() else Path(workflow.basedir, "config.yaml")


include: "rules/common.smk"
include: "rules/manifests.smk"
include: "rules/data.smk"
include: "rules/models.smk"
include: "rules/pairs.smk"
include: "rules/gan.smk"
include: "rules/twins.smk"
include: "rules/probes.smk"
include: "rules/report.smk"


rule all:
    default_target: True
    input:
        "results/report.html",
        outputs_for({"pairs": rules.item_table}),


this_run.rules_are_read()
