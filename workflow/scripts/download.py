from speechsyntax.sources.downloads import download
from speechsyntax.store.job import running

with running(resumes=True) as job:
    download(job.settings["url"], job.settings["checksum"], job.folder)
