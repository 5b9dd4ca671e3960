# Takes keyed folders. Gives the fixed names under results/, such as figure1.pdf.

from speechsyntax.plan.dag import CLOCK
from speechsyntax.store.layout import STORE
from speechsyntax.store.publish import published_paths
from speechsyntax.store.stage import Result, stages_of

for stage in stages_of(Result) if dag else ():
    if stage in dag.results:

        rule:
            name:
                f"publish_{stage}"
            input:
                made=if_outdated(stage, str(dag.results[stage].done)),
                trainings=if_outdated(stage, dag.removed_trainings(stage)),
                tables=if_outdated(stage, dag.published_before(stage)),
                clock=if_outdated(stage, str(CLOCK)),
            output:
                reported(stage),
            log:
                str(STORE / "_logs" / f"publish_{stage}.txt"),
            priority: 1  # a table that is ready should not wait behind the trainings
            localrule: True
            conda:
                ENVIRONMENT
            shell:
                '"$PYTHON" -P -m speechsyntax.plan.run publish {input.made:q} 2>&1 | tee {log:q}'

    else:

        # Without a rule, a file left by other settings would pass as up to date.
        rule:
            name:
                f"refuse_{stage}"
            input:
                lambda wildcards, stage=stage: dag.refuse(stage),
            output:
                as_outputs(published_paths(stage)),
