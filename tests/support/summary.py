"""summary.py STATUS FOLDER: ends a run of scripts/test with what failed and with the count.

The folder has CTest's JUnit report for each tier that ran, and the linters' exit status if they ran.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

# How Boost.Test, Node and Python begin to say what went wrong.
REASON = re.compile(r"^.*(?:error: in |Error\b|^FAIL: |✖ ).*", re.MULTILINE)


def outcomes(status: str, folder: Path) -> Iterator[str | None]:
    """None for each test that passed, and some lines about each that did not."""
    for report in sorted(folder.glob("*.xml")):
        for case in ElementTree.parse(report).iter("testcase"):
            # The first reasons are repeated here for whoever sees only the end of the output.
            reasons = [line[:600] for line in REASON.findall(case.findtext("system-out", ""))[:3]]
            yield None if case.get("status") == "run" else "\n    ".join([case.get("name", ""), *reasons])
    if (folder / "linters").exists():
        yield None if (folder / "linters").read_text().strip() == "0" else "scripts/lint"
    if status != "0":
        yield "set-up"


def main() -> int:
    results = list(outcomes(sys.argv[1], Path(sys.argv[2])))
    failures = [result for result in results if result is not None]
    for failure in failures:
        print(f"FAILED: {failure}")
    print(f"{len(results) - len(failures)} passed, {len(failures)} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
