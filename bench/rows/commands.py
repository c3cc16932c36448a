"""A command that does nothing, from the request until its exit code is known."""

from bench.lab import Lab
from bench.report import Comparison, Timing
from bench.support import sample


def compare_command(lab: Lab, peer_argv: list[str], **request: object) -> Comparison:
    ours = sample(lambda: lab.screen.execute(**request), lab.settings.samples)
    peer = sample(lambda: lab.plain_vm.execute(*peer_argv), lab.slow_samples)
    return Comparison(f"Command, {' '.join(peer_argv)}", Timing("POST /exec", ours), Timing("virsh", peer), 1)


def nothing(lab: Lab) -> list[Comparison]:
    lab.let_screen_rest()
    plain = ["sh", "-c", "true"]
    return [compare_command(lab, plain, argv=plain),
            compare_command(lab, ["bash", "-lc", "true"], command="true")]
