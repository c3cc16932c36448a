"""The command line."""

import argparse
import os
import resource
import subprocess
import sys
import traceback
from pathlib import Path

from bench.support import BenchError, say
from tests.campaign.campaign import Result, print_results, run_campaign
from tests.campaign.faults import FAULTS
from tests.campaign.site import Settings, Site
from tests.campaign.soak import run_soak

ROOT = Path(__file__).resolve().parents[2]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/campaign", description="Injects faults while agents and a person work. "
        "Status 1: a promise was broken. Status 2: the run could not go on.")
    parser.add_argument("--seed", type=int, default=1, help="decides the order of faults, and the work (1)")
    parser.add_argument("--faults", type=int, metavar="N", help="how many to inject (each one once)")
    parser.add_argument("--only", action="append", choices=FAULTS, metavar="NAME",
                        help=f"inject only this; may be repeated: {', '.join(FAULTS)}")
    parser.add_argument("--soak", type=float, metavar="MINUTES", help="work this long with no fault instead")
    parser.add_argument("--program", type=Path, default=ROOT / "build/screenhost", help="what to test")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keeps the boot save between runs")
    parser.add_argument("--log", type=Path, default=ROOT / "build/campaign.log", help="gets the server's log")
    return parser.parse_args()


def enter_private_host() -> Path:
    """Runs the campaign again in namespaces of its own. Returns the scratch folder that it has there."""
    if os.getppid() != 1 or "SCREENHOST_PRIVATE_HOST" not in os.environ:
        script = str(ROOT / "tests/host/private_host.sh")
        os.execv(script, [script, sys.executable, "-B", "-m", "tests.campaign", *sys.argv[1:]])
    return Path(os.environ["SCREENHOST_PRIVATE_HOST"])


def main() -> int:
    arguments = parse_arguments()
    settings = Settings(arguments.program.resolve(), enter_private_host(), arguments.log, arguments.seed,
                        arguments.keep)
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    names = [name for name in FAULTS if name in (arguments.only or FAULTS)]
    results: dict[str, Result] = {}
    try:
        if arguments.soak is not None:
            run_soak(Site(settings), arguments.soak, results)
        else:
            run_campaign(Site(settings), names, arguments.faults or len(names), results)
    except (BenchError, subprocess.SubprocessError) as error:
        say(f"The run cannot go on: {error} The server's log is {settings.log}.")
        return 2
    except KeyboardInterrupt:
        return 130
    except Exception:
        traceback.print_exc()
        return 2
    finally:
        print_results(results)
    return 1 if any(result.violations for result in results.values()) else 0


status = main()
sys.stdout.flush()
# After a failure, workers may still be waiting for the server. All else ends with the namespaces.
os._exit(status)
