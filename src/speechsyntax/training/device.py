"""The device, precision and memory that a job computes with."""

import logging
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Compute
from speechsyntax.io import machine
from speechsyntax.io.progress import routine

log = logging.getLogger(__name__)
NO_GPU = (
    f"torch {torch.__version__} finds no GPU that it can use; the driver or card may be too old."
)


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype
    memory_bytes: float

    @property
    def is_gpu(self) -> bool:
        """Also true of the `meta` device, on which the tests take the GPU's branches."""
        return self.device.type != "cpu"

    @property
    def is_cuda(self) -> bool:
        return self.device.type == "cuda"

    def describe(self) -> dict[str, str | int]:
        return {
            "device": torch.cuda.get_device_name(self.device) if self.is_cuda else self.device.type,
            "precision": str(self.dtype).removeprefix("torch."),
            "threads": torch.get_num_threads(),
        }

    def send(self, array: np.ndarray | torch.Tensor) -> torch.Tensor:
        """Copy to the device without making the host wait for it."""
        tensor = torch.as_tensor(array)
        return (tensor.pin_memory() if self.is_cuda else tensor).to(self.device, non_blocking=True)


def computing_in(dtype: torch.dtype, device: torch.device) -> AbstractContextManager[object]:
    """Run matrix products in `dtype`, while the weights stay in float32."""
    if not torch.amp.is_autocast_available(device.type):
        return nullcontext()
    return torch.autocast(device.type, torch.bfloat16, enabled=dtype == torch.bfloat16)


@contextmanager
def tensor_cores(allowed: bool) -> Iterator[None]:
    """Allow or forbid them. They round float32 to 10 bits (TF32), which can flip a close pair."""
    before = torch.backends.cudnn.allow_tf32
    torch.backends.cudnn.allow_tf32 = allowed
    try:
        yield
    finally:
        torch.backends.cudnn.allow_tf32 = before


@contextmanager
def recording(pool: Any = None) -> Iterator[torch.cuda.CUDAGraph]:
    """Record the GPU's work as a CUDA graph, without doing it."""
    graph = torch.cuda.CUDAGraph()
    # Other threads may pin the coming batches meanwhile.
    with torch.cuda.graph(graph, pool, capture_error_mode="thread_local"):
        yield graph


def _gpu_works() -> bool:
    try:
        return torch.cuda.is_available() and bool(torch.ones(1, device="cuda").sum())
    except RuntimeError:  # a card that this build has no kernels for
        return False


def _takes_gpu(asked: str) -> bool:
    in_job = "SLURM_JOB_ID" in os.environ
    if asked == "cpu":
        return False
    if asked == "auto" and in_job and not machine.visible_gpus():
        routine.info("SLURM gave this job no GPU")  # any that it can see is someone else's
        return False
    if _gpu_works():
        return True
    # Hours of a cluster's GPU must not pass on its CPUs. A laptop may as well go on.
    if asked == "cuda" or in_job:
        raise UserError(f"{NO_GPU} Check the job's request too, or set compute.device to cpu.")
    if machine.visible_gpus() and machine.installed_gpus():
        log.warning("%s Using the CPU.", NO_GPU)
    return False


def has_bfloat16(on_gpu: bool) -> bool:
    if on_gpu:
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def choose_hardware(compute: Compute) -> Hardware:
    on_gpu = _takes_gpu(compute.device)
    torch.set_num_threads(compute.threads)
    machine.keep_freed_memory()
    if on_gpu:
        memory = 0.9 * torch.cuda.mem_get_info()[0]
    else:
        torch.set_flush_denormal(True)
        memory = machine.memory_for_job(compute.threads)
    halved = (
        has_bfloat16(on_gpu) if compute.precision == "auto" else compute.precision == "bfloat16"
    )
    # Without TF32, PyTorch keeps a bfloat16 LSTM off the tensor cores too.
    torch.backends.cudnn.allow_tf32 = halved
    hardware = Hardware(
        torch.device("cuda" if on_gpu else "cpu"),
        torch.bfloat16 if halved else torch.float32,
        compute.memory_gb * 1e9 if compute.memory_gb else memory,
    )
    routine.info(
        "device %(device)s, precision %(precision)s, threads %(threads)s", hardware.describe()
    )
    return hardware


def scoring_device(compute: Compute) -> torch.device:
    """The device, set to float32, because the scores of a pair's two sentences are often close."""
    return choose_hardware(replace(compute, precision="float32")).device
