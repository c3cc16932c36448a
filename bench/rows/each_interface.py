"""What each interface adds to each feature."""

import random
import time
from contextlib import ExitStack

from bench.features import OTHER_FEATURES, SCREENSHOT, Feature
from bench.interfaces import Interface, interfaces
from bench.lab import Lab
from bench.report import Comparison, Overhead, Timing
from bench.rows.screenshots import TEXT_SCENE

WARM_UP_TURNS = 2
REST_S = 0.015
#: It shows nothing of its input, so no call waits for the repaint after another's.
SILENT_TERMINAL = ("xfce4-terminal", "--disable-server", "--maximize",
                   "-x", "sh", "-c", "stty -echo -icanon; exec cat >/dev/null")


def in_turns(lab: Lab, all_of: list[Interface], feature: Feature) -> list[Comparison]:
    timers = {each.name: timer for each in all_of if (timer := each.timer_for(feature))}
    timings = {name: Timing(name, []) for name in timers}
    # In a new order each time, so that none always inherits another's after-effects.
    order = random.Random(1)
    for turn in range(-WARM_UP_TURNS, lab.settings.samples):
        for name in order.sample(list(timers), len(timers)):
            time.sleep(REST_S)
            seconds = timers[name]()
            if turn >= 0:
                timings[name].seconds.append(seconds)
    return [Overhead(feature.name, timings[each.name], timings[each.beside], 1 / 1.15)
            for each in all_of if each.beside and each.name in timings]


def every_feature(lab: Lab) -> list[Comparison]:
    with ExitStack() as stack:
        all_of = interfaces(lab, stack)
        with lab.screen.running(*TEXT_SCENE):
            lab.let_screen_rest()
            results = in_turns(lab, all_of, SCREENSHOT)
        with lab.screen.running(*SILENT_TERMINAL):
            lab.let_screen_rest()
            for feature in OTHER_FEATURES:
                results += in_turns(lab, all_of, feature)
    return results
