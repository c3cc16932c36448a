"""The playbook's proxy role, with a real HAProxy. It needs root, since HAProxy changes its root and user."""

import subprocess
import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class Proxy(unittest.TestCase):
    def test_it_serves_the_port_domain(self) -> None:
        done = subprocess.run(
            ["unshare", "--net", "--pid", "--mount-proc", "--kill-child",
             sys.executable, "-B", "-m", "tests.install.proxy_steps"],
            cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.assertEqual(done.returncode, 0, done.stdout)
