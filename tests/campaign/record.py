"""Compares the input that a guest recorded with the ledger."""

import re
from collections import Counter
from collections.abc import Iterator

from tests.campaign.calls import Outcome
from tests.campaign.ledger import Page, Violation

#: An agent's text, a click or a person's text. A text that was cut short has no full stop.
WORD = re.compile(r"[acp]\d*\.?")


def check_record(record: str, page: Page) -> Iterator[Violation]:
    if marked := re.findall(r".{0,12}!.{0,12}", record):
        yield Violation("key down", f"Input arrived with a modifier down: {marked[:3]}")
    record = record.replace("!", "")
    for during_hold in re.findall(r"r[^w]*", record):
        if re.search("[ac]", during_hold):
            yield Violation("hold: input", f"An agent's input came among a person's: {during_hold[:80]}")
    if stray := re.sub("[rw]", "", WORD.sub("", record)):
        yield Violation("input twice", f"Nobody typed '{stray}' in {record}")

    seen = Counter(WORD.findall(record))
    unfinished = {}
    for word, entry in page.inputs.items():
        count = seen.pop(word, 0)
        if count > 1:
            yield Violation("input twice", f"{word} arrived {count} times")
        elif count and entry.outcome is Outcome.REFUSED:
            yield Violation("refused input ran", f"{word} arrived")
        elif not count and entry.outcome is Outcome.IN_DOUBT:
            unfinished[word] = entry.confirmed
        # What the recorder had not passed on yet went with the guest's memory.
        elif not count and entry.outcome is Outcome.ACKNOWLEDGED and not page.crashed:
            yield Violation("input lost", f"{word} is not in {record}")
    if not page.crashed:
        yield from check_pieces(list(seen.elements()), unfinished)


def check_pieces(pieces: list[str], unfinished: dict[str, int]) -> Iterator[Violation]:
    """Each piece is the start of another unfinished word, and no shorter than the server confirmed."""
    for piece in sorted(pieces, key=len, reverse=True):
        fitting = [word for word in unfinished if word.startswith(piece) and unfinished[word] <= len(piece)]
        if fitting:
            del unfinished[max(fitting, key=unfinished.__getitem__)]
        else:
            yield Violation("input twice", f"{piece} arrived, and no call accounts for it")
    for word, least in unfinished.items():
        if least:
            yield Violation("input lost", f"{least} characters of {word} were confirmed, and did not arrive")
