"""Prints the directories in which the installed TensorFlow's XLA looks for CUDA.

XLA logs that list only on a machine with a GPU, so this calls its C++ function directly.
It relies on the layout of libstdc++'s vector and string on x86-64.
"""

import ctypes
import importlib
from pathlib import Path

STRING_SIZE = 32


def main() -> None:
    package = Path(str(importlib.import_module("tensorflow").__file__)).parent
    library = ctypes.CDLL(str(package / "libtensorflow_cc.so.2"))
    vector = (ctypes.c_size_t * 3)()
    library["_ZN3tsl18CandidateCudaRootsB5cxx11Ev"](vector)
    for address in range(vector[0], vector[1], STRING_SIZE):
        data, length = (ctypes.c_size_t * 2).from_address(address)
        print(ctypes.string_at(data, length).decode())


if __name__ == "__main__":
    main()
