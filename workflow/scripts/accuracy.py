from speechsyntax.papers.kando_miyao.tables import write_accuracy
from speechsyntax.store.job import running

with running() as job:
    stimuli, scores, splits = map(job.all_of, ("stimuli", "scores", "splits"))
    write_accuracy(job.settings, stimuli, scores, splits, job.folder)
