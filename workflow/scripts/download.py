from speechsyntax.downloads import download
from speechsyntax.pipeline.job import running

with running(resumes=True) as job:
    download(job.settings["url"], job.settings["checksum"], job.folder)
