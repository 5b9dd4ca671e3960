"""Takes keyed folders. Gives the fixed names under results/, such as figure1.pdf."""

for stage, step in dag.results.items():

    rule:
        name:
            f"publish_{stage}"
        input:
            made=ancient(str(step.done)),
            tables=ancient(dag.published_before(stage)),
            clock=str(CLOCK) if stage in dag.outdated else ancient(str(CLOCK)),
        output:
            outputs_of(stage),
        log:
            str(STORE / "_logs" / f"publish_{stage}.txt"),
        localrule: True
        conda:
            ENVIRONMENT
        shell:
            '"$PYTHON" -P "$SCRIPTS/publish.py" {input.made:q} 2>&1 | tee {log:q}'
