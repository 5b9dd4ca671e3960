# Gives each rule what its stage declares: a GPU, and a share of a cluster.

from speechsyntax.store.stage import STAGES

# A workspace keeps its copy of the SLURM profile, which grants resources by rule name. A rule that
# is newer than the profile starts from those of one that the profile knows.
granted = workflow.resource_settings._parsed_overwrite_resources
for stage in STAGES.values():
    resources = workflow.get_rule(stage.name).resources
    for rule_name in (stage.resources_like, stage.name):
        resources.update(granted.get(rule_name, {}))
    if stage.gpu:
        resources["local_gpus"] = 1
