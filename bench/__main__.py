"""The command line."""

import argparse
import os
import signal
import subprocess
import sys
from pathlib import Path

from bench.lab import Lab, Settings
from bench.report import Comparison, print_report
from bench.rows import ROWS
from bench.support import BenchError, say


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/bench", description="Times screenhost beside its peers. Status 1: a target was missed.")
    parser.add_argument("--row", action="append", choices=ROWS, help="run only this row; may be repeated")
    parser.add_argument("--samples", type=positive, default=60, help="how often to time a short call (60)")
    parser.add_argument("--file-mib", type=positive, default=1024, help="size of the file to transfer (1024)")
    parser.add_argument("--program", type=Path, default=Path("build/screenhost"), help="what to time")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    images = Path(os.environ.get("SCREENHOST_IMAGES", "/var/lib/screenhost/images"))
    settings = Settings(arguments.program.resolve(), images.resolve(), arguments.samples, arguments.file_mib)
    # Leaves through the clean-up, as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    results: list[Comparison] = []
    try:
        with Lab(settings) as lab:
            for name, row in ROWS.items():
                if name in (arguments.row or ROWS):
                    say(f"Row: {name}")
                    results += row(lab)
    except (BenchError, OSError, subprocess.SubprocessError) as error:
        say(f"The benchmark failed: {error}")
        return 2
    except KeyboardInterrupt:
        return 130
    finally:
        print_report(results)
    return 0 if all(result.holds for result in results) else 1


sys.exit(main())
