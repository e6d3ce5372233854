"""Builds the kernels for the card, or for the CPU if there is none, and calls them."""

import ctypes
import functools
import subprocess
import tempfile
from pathlib import Path

import torch

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


@functools.cache
def library() -> ctypes.CDLL:
    if DEVICE.type == "cuda":
        major, minor = torch.cuda.get_device_capability()
        compiler = ["nvcc", f"-arch=sm_{major}{minor}", "--extended-lambda", "--use_fast_math", "-Xcompiler"]
    else:
        compiler = ["g++", "-x", "c++", "-march=native"]
    sources = sorted(Path(__file__).with_name("kernels").absolute().glob("*.cu"))
    with tempfile.TemporaryDirectory() as folder:
        whole, built = Path(folder, "all.cu"), Path(folder, "kernels.so")
        whole.write_text("".join(f'#include "{source}"\n' for source in sources))
        subprocess.run([*compiler, "-fPIC", "-std=c++17", "-O3", "-shared", whole, "-o", built], check=True)
        return ctypes.CDLL(str(built))


def call(name: str, *arguments: torch.Tensor | float) -> None:
    def convert(argument: torch.Tensor | float) -> object:
        if isinstance(argument, int):
            return ctypes.c_int(argument)
        if isinstance(argument, float):
            return ctypes.c_float(argument)
        assert argument.is_contiguous() and argument.device.type == DEVICE.type
        return ctypes.c_void_p(argument.data_ptr())

    stream = torch.cuda.current_stream().cuda_stream if DEVICE.type == "cuda" else None
    if error := getattr(library(), name)(ctypes.c_void_p(stream), *map(convert, arguments)):
        raise RuntimeError(f"the kernel {name} failed with CUDA error {error}")


def zeros(*shape: int, dtype: torch.dtype = torch.int32) -> torch.Tensor:
    return torch.zeros(shape, dtype=dtype, device=DEVICE)


def empty(*shape: int, dtype: torch.dtype = torch.int32) -> torch.Tensor:
    return torch.empty(shape, dtype=dtype, device=DEVICE)
