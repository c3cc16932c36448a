"""The Python client's `forward` as a program, so that it does not share an interpreter with what times it.

`python3 -m bench.forward SCREEN LOCAL:PORT` runs until it is ended.
"""

import importlib
import signal
import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parent.parent / "clients/python"))
    local_port, port = map(int, sys.argv[2].split(":"))
    with importlib.import_module("screenhost").Client().screen(sys.argv[1]).forward(port, local_port):
        signal.pause()
