# Takes keyed folders. Gives the fixed names under results/, such as figure1.pdf.

for stage, step in dag.results.items():

    rule:
        name:
            f"publish_{stage}"
        input:
            made=if_outdated(stage, str(step.done)),
            trainings=if_outdated(stage, dag.trainings_behind(stage)),
            tables=if_outdated(stage, dag.published_before(stage)),
            clock=if_outdated(stage, str(CLOCK)),
        output:
            reported(stage),
        log:
            str(STORE / "_logs" / f"publish_{stage}.txt"),
        localrule: True
        conda:
            ENVIRONMENT
        shell:
            '"$PYTHON" -P "$SCRIPTS/publish.py" {input.made:q} 2>&1 | tee {log:q}'


# Without a rule, a file left by other settings would pass as up to date.
for stage in sorted(PUBLISHED.keys() - dag.results.keys()):

    rule:
        name:
            f"refuse_{stage}"
        input:
            lambda wildcards, stage=stage: dag.refuse(stage),
        output:
            outputs_of(stage),
