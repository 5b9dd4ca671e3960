"""A real one-node SLURM cluster with two stand-in GPUs, in a network namespace of its own."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

PROGRAMS = ("munged", "slurmctld", "slurmd", "sbatch", "unshare", "nsenter", "ip", "setpriv")
CONFIG = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={root}/munge.socket
StateSaveLocation={root}/state
SlurmdSpoolDir={root}/spool
SlurmctldPidFile={root}/slurmctld.pid
SlurmdPidFile={root}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName={host} NodeAddr=127.0.0.1 CPUs={cpus} RealMemory=64000 Gres=gpu:2
PartitionName=cpu Nodes=ALL Default=YES
PartitionName=gpu Nodes=ALL Hidden=YES
"""


def is_available():
    return os.geteuid() == 0 and all(map(shutil.which, PROGRAMS))


class Cluster:
    def __init__(self, namespace, root):
        self.enter = ["nsenter", f"--net=/proc/{namespace}/ns/net"]
        self.environment = os.environ | {
            "SLURM_CONF": f"{root}/slurm.conf",
            "PATH": f"{root}/bin:{os.environ['PATH']}",
        }

    def start(self, *command, **options):
        return subprocess.Popen([*self.enter, *map(str, command)], env=self.environment, **options)

    def run(self, *command):
        return self.start(*command, stdout=subprocess.PIPE, text=True).communicate()[0]


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)
    return found


@contextmanager
def running_cluster():
    with ExitStack() as stack:

        def until_the_end(process):
            stack.callback(process.wait)
            stack.callback(process.terminate)
            return process

        root = Path(stack.enter_context(tempfile.TemporaryDirectory()))  # short, for the sockets
        _configure(root)
        holder = until_the_end(subprocess.Popen(["unshare", "--net", "sleep", "3600"]))
        wait_for(lambda: Path(f"/proc/{holder.pid}/comm").read_text() == "sleep\n")
        cluster = Cluster(holder.pid, root)
        cluster.run("ip", "link", "set", "lo", "up")
        cluster.run("ip", "address", "add", "127.0.0.2/8", "dev", "lo")  # or name look-ups fail
        files = [f"--{name}-file={root}/munge.{name}" for name in ("key", "pid", "seed")]
        until_the_end(
            cluster.start(
                "munged", "--foreground", "--force", f"--socket={root}/munge.socket", *files
            )
        )
        wait_for((root / "munge.socket").exists)
        for daemon in ("slurmctld", "slurmd"):
            until_the_end(cluster.start(daemon, "-D"))
        wait_for(lambda: "idle\n" in cluster.run("sinfo", "--noheader", "--format=%T"))
        stack.callback(cluster.run, "scancel", "--user=root", "--signal=KILL", "--full")
        yield cluster


def _configure(root):
    for name in ("state", "spool", "bin"):
        (root / name).mkdir()
    host = socket.gethostname().split(".")[0]
    (root / "slurm.conf").write_text(CONFIG.format(host=host, root=root, cpus=4))
    (root / "gpu0").symlink_to("/dev/null")
    (root / "gpu1").symlink_to("/dev/zero")
    (root / "gres.conf").write_text(f"Name=gpu File={root}/gpu0\nName=gpu File={root}/gpu1\n")
    (root / "munge.key").write_bytes(os.urandom(128))
    (root / "munge.key").chmod(0o600)
    # The job-step plugin strips SLURM_CONF.
    (root / "bin/srun").write_text(
        f'#!/bin/sh\nSLURM_CONF={root}/slurm.conf exec {shutil.which("srun")} "$@"\n'
    )
    # Root would see the hidden partition, which a user does not.
    as_a_user = f"setpriv --reuid=65534 --regid=65534 --clear-groups {shutil.which('squeue')}"
    (root / "bin/squeue").write_text(f'#!/bin/sh\nexec {as_a_user} "$@"\n')
    for path in (root, *(root / "bin").iterdir()):
        path.chmod(0o755)
