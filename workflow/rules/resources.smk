# Gives each rule what its stage declares: a GPU, a share of a cluster, and a place in the order.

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

# Quick jobs go last, where they fill the cores that the last trainings leave idle.
for own in workflow.rules:
    if not (own.name in STAGES and STAGES[own.name].is_quick):
        own.priority += 1
