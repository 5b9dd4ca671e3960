# A model family needs no rule of its own: each stage that has none above gets one here.

from speechsyntax.store.stage import STAGES

for stage in sorted(STAGES.keys() - {rule.name for rule in workflow.rules}):

    rule:
        name:
            stage
        input:
            needs=made_by(*STAGES),
            features=made_by("features", behind="split"),
        output:
            stored(stage, *([] if STAGES[stage].resumes else STAGES[stage].writes)),
        log:
            log_of(stage),
        conda:
            ENVIRONMENT
        threads: wanted_threads
        shell:
            MAKE
