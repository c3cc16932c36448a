"""Rounds of work with one fault in each, and the table of what came of them."""

from dataclasses import dataclass, field

from bench.support import say
from tests.campaign import chores
from tests.campaign.audit import audit, close_down
from tests.campaign.calls import Outcome
from tests.campaign.faults import CLOCK_FAULTS, FAULTS
from tests.campaign.ledger import Tally, Violation
from tests.campaign.proof import prove_checks
from tests.campaign.server import Usage
from tests.campaign.shift import working
from tests.campaign.site import Site

REST_S = 0.3


@dataclass
class Result:
    rounds: int = 0
    tally: Tally = field(default_factory=Tally)
    violations: list[Violation] = field(default_factory=list)

    def add_round(self, site: Site, violations: list[Violation]) -> None:
        self.rounds += 1
        for desk in site.desks:
            self.tally.count(desk.book.page.replies)
        self.add(violations)

    def add(self, violations: list[Violation]) -> None:
        self.violations += violations
        for violation in violations:
            say(f"VIOLATION ({violation.promise}): {violation.detail}")


def print_results(results: dict[str, Result]) -> None:
    print("| Fault | Injected | Calls acknowledged | Refused | In doubt | Violations |")
    print("|---" * 6 + "|")
    for name, result in results.items():
        if result.rounds:
            counts = " | ".join(str(result.tally.outcomes[outcome]) for outcome in Outcome)
            injected = result.rounds if name in FAULTS else 0
            print(f"| {name} | {injected} | {counts} | {len(result.violations)} |")


def play_round(site: Site, fault: str, usual: Usage | None) -> list[Violation]:
    site.server.make_clock_steppable(fault in CLOCK_FAULTS)
    site.person = site.sign_in()
    with working(site, REST_S) as shift:
        shift.await_key_down()
        shift.beside(chores.make_keys, site)
        if site.random.random() < 0.5:
            shift.beside(chores.take_snapshot, site, shift.free_desk)
        shift.pause(site.random.uniform(0, 1))
        if fault in FAULTS:
            FAULTS[fault](shift)
        shift.await_progress()
    return audit(site, usual)


def run_campaign(site: Site, names: list[str], count: int, results: dict[str, Result]) -> None:
    """Fills `results` as it goes, so that a run which cannot go on still has its table."""
    plan: list[str] = []
    while len(plan) < count:
        plan += site.random.sample(names, len(names))
    results.update({name: Result() for name in ("none", *names)})
    say("Checking that the audit notices false entries")
    prove_checks(site)
    say("A round with no fault")
    results["none"].add_round(site, play_round(site, "none", None))
    usual = site.server.usage()
    for number, name in enumerate(plan[:count], 1):
        say(f"Fault {number} of {count}: {name}")
        results[name].add_round(site, play_round(site, name, usual))
        say(f"Replies: {dict(results[name].tally.codes)}")
    results["none"].add(close_down(site))
