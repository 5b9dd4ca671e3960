from speechsyntax.papers.kando_miyao.tables import write_trajectory
from speechsyntax.store.job import running

with running() as job:
    snapshots, splits = job.all_of("snapshots"), job.all_of("splits")
    write_trajectory(job.settings, job.folder_of("stimuli"), snapshots, splits, job.folder)
