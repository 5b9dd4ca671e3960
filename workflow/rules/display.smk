# Shows a person the stages and their progress, in place of Snakemake's account of every job.
# That is still in .snakemake/log/, and -p brings it back to the terminal.

from snakemake.logging import logger

from speechsyntax.display.jobs import PlannedJob
from speechsyntax.display.terminal import Display
from speechsyntax.store.stage import STAGES


def planned_jobs():
    jobs = workflow.dag.toposorted(set(workflow.dag.needrun_jobs()))
    return [planned(job) for level in jobs for job in sorted(level, key=str) if job.output]


def planned(job):
    folder = graph.folder_named(job.wildcards.name) if job.rule.name in STAGES else None
    riders = work().riders.get(folder, [])
    return PlannedJob(job.jobid, job.rule.name, job.rule.docstring or "", folder, riders)


shown = workflow.output_settings
display = Display(
    planned_jobs,
    targets=lambda: workflow.dag.targetfiles,
    is_dry_run=shown.dryrun,
    shows_all=any([shown.printshellcmds, shown.verbose, shown.debug_dag, shown.show_failed_logs]),
)
if dag and not shown.quiet and not OPTIONS & {"--touch", "-t"}:
    for handler in logger.handlers:
        if handler.name == "DefaultStreamHandler":
            display.take_over(handler)


onsuccess:
    display.finish()


onerror:
    display.fail()
