"""The command line."""

import argparse
import os
import signal
import subprocess
import sys
import time
import traceback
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
    parser.add_argument("--state", type=Path, metavar="DIR",
                        help="keep the boot saves in this folder between runs")
    return parser.parse_args()


def run_row(lab: Lab, name: str) -> list[Comparison] | None:
    """None if it failed."""
    say(f"Row: {name}")
    began = time.monotonic()
    try:
        results = ROWS[name](lab)
    except Exception as error:
        expected = isinstance(error, (BenchError, OSError, subprocess.SubprocessError))
        why = str(error) if expected else traceback.format_exc()
        say(f"Row {name} failed after {time.monotonic() - began:.0f} s: {why}")
        lab.start_afresh()
        return None
    lab.end_row()
    print_report(results)
    say(f"Row {name} took {time.monotonic() - began:.0f} s")
    return results


def main() -> int:
    arguments = parse_arguments()
    images = Path(os.environ.get("SCREENHOST_IMAGES", "/var/lib/screenhost/images"))
    settings = Settings(arguments.program.resolve(), images.resolve(), arguments.samples, arguments.file_mib,
                        arguments.state and arguments.state.resolve())
    # Leaves through the clean-up, as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    began = time.monotonic()
    try:
        with Lab(settings) as lab:
            rows = {name: run_row(lab, name) for name in ROWS if name in (arguments.row or ROWS)}
    except (BenchError, OSError, subprocess.SubprocessError) as error:
        say(f"The benchmark failed: {error}")
        return 2
    except KeyboardInterrupt:
        return 130
    failed = [name for name, results in rows.items() if results is None]
    missed = [result for results in rows.values() for result in results or [] if not result.holds]
    say(f"It all took {time.monotonic() - began:.0f} s. Failed rows: {', '.join(failed) or 'none'}. "
        f"Missed targets: {len(missed)}")
    print_report(missed)
    return 2 if failed else 1 if missed else 0


sys.exit(main())
