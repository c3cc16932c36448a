"""A Playwright script on the host, which drives the guest's Chromium."""

from contextlib import ExitStack

from bench.interfaces import bundle, converse
from bench.lab import Lab
from bench.plain_vm import wait_until_idle
from bench.report import Comparison, Timing
from bench.support import say

DEBUGGING_PORT = 9222
BROWSER = ("chromium", "about:blank")
AWAIT_BROWSER = ("curl", "--silent", "--fail", "--retry", "300", "--retry-delay", "2", "--retry-connrefused",
                 f"http://127.0.0.1:{DEBUGGING_PORT}/json/version")


def playwright(lab: Lab) -> list[Comparison]:
    vm, ssh = lab.plain_vm_with_desktop(), lab.ssh
    ours, peer = Timing("cdp_url", []), Timing("ssh -L", [])
    with ExitStack() as stack:
        say("Starting both browsers")
        stack.enter_context(lab.screen.running(*BROWSER))
        stack.enter_context(vm.running(*BROWSER))
        vm.execute(*AWAIT_BROWSER, every_s=0.5)
        lab.screen.execute(argv=AWAIT_BROWSER)
        # A key must look before it acts, if an earlier row had a person at this screen.
        lab.screen.get("/screenshot")
        peer_url = f"http://127.0.0.1:{stack.enter_context(ssh.forward(DEBUGGING_PORT))}"
        script = converse(lab, stack, "node", bundle(lab, "form"))
        # The first turn has the emulator translate the browser's code, and is not counted.
        for turn in range(-1, min(5, lab.slow_samples)):
            for timing in ours, peer:
                lab.let_screen_rest()
                wait_until_idle(vm.name)
                url = lab.screen.post("/browser")["cdp_url"] if timing is ours else peer_url
                seconds = float(script(url))
                if turn >= 0:
                    timing.seconds.append(seconds)
    return [Comparison("A Playwright script of 50 steps", ours, peer, 1, "each order was read back")]
