"""What this machine offers, found without importing torch."""

import ctypes
import fcntl
import logging
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from speechsyntax.io.progress import routine

log = logging.getLogger(__name__)
CGROUP = Path("/sys/fs/cgroup")


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    if (CGROUP / "cpu.max").exists():
        quota, period = (CGROUP / "cpu.max").read_text().split()
        if quota != "max":
            cores = min(cores, max(1, int(quota) // int(period)))
    return cores


def memory_for_job(threads: int) -> float:
    """Bytes that a job may count on: its SLURM allocation, or its cores' share of the machine."""
    total = float(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    if (CGROUP / "memory.max").exists():
        total = min(total, float((CGROUP / "memory.max").read_text().replace("max", "inf")))
    cores = usable_cores()
    if "SLURM_JOB_ID" in os.environ:
        per_cpu = int(os.environ.get("SLURM_MEM_PER_CPU", 0))
        allocated = int(os.environ.get("SLURM_MEM_PER_NODE", 0)) or per_cpu * cores
        total = min(total, allocated * 2**20 or total)
    return total * min(1, threads / cores)


def visible_gpus() -> list[str]:
    """The GPUs that this process may use. In a SLURM job, only those that it was given."""
    if "CUDA_VISIBLE_DEVICES" in os.environ:
        listed = os.environ["CUDA_VISIBLE_DEVICES"].replace(" ", "").split(",")
        return [gpu for gpu in listed if gpu not in ("", "-1", "NoDevFiles")]
    if "SLURM_JOB_ID" in os.environ:
        # A site that does not set the variable above shows a job only its own cards.
        return [str(gpu) for gpu in range(int(os.environ.get("SLURM_GPUS_ON_NODE", 0)))]
    return installed_gpus()


def installed_gpus() -> list[str]:
    return ask_driver("uuid")


def ask_driver(fields: str) -> list[str]:
    """A line for each card."""
    query = ["nvidia-smi", f"--query-gpu={fields}", "--format=csv,noheader"]
    try:
        answer = subprocess.run(query, capture_output=True, text=True, timeout=60, check=True)
    except (OSError, subprocess.SubprocessError):  # no driver, or a broken one
        return []
    return answer.stdout.splitlines()


@contextmanager
def own_gpu() -> Iterator[None]:
    """Wait for a GPU that none of this user's jobs holds, and hide the others from torch."""
    gpus = visible_gpus()
    # SLURM has already chosen, and may call every job's device 0.
    if not gpus or (len(gpus) == 1 and "SLURM_JOB_ID" in os.environ):
        yield
        return
    locks = Path(tempfile.gettempdir(), f"speechsyntax-gpus-{os.getuid()}")
    locks.mkdir(mode=0o700, exist_ok=True)
    while True:
        for gpu in gpus:
            with (locks / gpu.replace("/", "-")).open("a") as lock:
                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    continue
                except OSError as error:  # a file system without locks
                    log.warning("%s: %s, so jobs may share a GPU", locks, error.strerror)
                os.environ["CUDA_VISIBLE_DEVICES"] = gpu
                routine.info("holding GPU %s", gpu)
                yield
                return
        log.info("every GPU is taken; waiting")
        time.sleep(10)


def keep_freed_memory() -> None:
    """Have glibc reuse large blocks. Faulting fresh pages in costs a quarter of the time."""
    mallopt = getattr(ctypes.CDLL(None), "mallopt", None)
    if mallopt:
        trim_threshold, mmap_threshold = -1, -3
        mallopt(trim_threshold, -1)  # never
        mallopt(mmap_threshold, 2**30)
