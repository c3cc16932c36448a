"""What a fleet costs: a call through another host, and a directory that grows."""

import http.client
import json
import ssl
import time
from base64 import b64encode
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from bench.lab import Lab
from bench.report import Comparison, Timing
from bench.rest import Rest, Screen
from bench.rows.screenshots import PHOTO_FILE, PHOTO_SCENE, TEXT_SCENE, photograph
from bench.rows.tls import compare_scene
from bench.server import start_server
from bench.site import FLEET_PORT, Host, write_site
from bench.support import BenchError, background, free_port, require, sample, wait_until

ADDRESSES = {"owner": "127.77.0.1", "entry": "127.77.0.2"}
SIMULATED_HOSTS = 50


class Etcd:
    def __init__(self, folder: Path) -> None:
        trust = ssl.create_default_context(cafile=folder / "ca.pem")
        trust.load_cert_chain(folder / "host.pem")
        self._connection = http.client.HTTPSConnection(ADDRESSES["owner"], 2379, context=trust)

    def put(self, values: dict[str, Any]) -> None:
        puts = [{"request_put": {"key": b64encode(f"/screenhost/{key}".encode()).decode(),
                                 "value": b64encode(json.dumps(value).encode()).decode()}}
                for key, value in values.items()]
        for at in range(0, len(puts), 100):
            self._connection.request("POST", "/v3/kv/txn", json.dumps({"success": puts[at:at + 100]}))
            require("header" in json.load(self._connection.getresponse()), "etcd refused a write.")


def start_fleet(lab: Lab, stack: ExitStack) -> tuple[Rest, Rest]:
    """The lab's server and another, each behind its HAProxy."""
    site = lab.folder / "site"

    def flags(name: str) -> list[str]:
        return ["--fleet-etcd", f"https://{ADDRESSES['owner']}:2379", "--fleet-name", name,
                "--fleet-address", f"{ADDRESSES[name]}:{FLEET_PORT}", "--fleet-folder", str(site / name)]

    doors = {name: free_port() for name in ADDRESSES}

    def write(ports: dict[str, int]) -> None:
        write_site(site, 1, [Host(name, address, f"127.0.0.1:{doors[name]}", str(ports[name]))
                             for name, address in ADDRESSES.items()])

    write(doors)
    stack.enter_context(background("etcd", "--config-file", site / "owner/etcd.yml"))
    owner = lab.use_server(*flags("owner"))
    (site / "entry/state").mkdir()
    (site / "entry/state/draining").touch()
    entry = stack.enter_context(start_server(
        lab.settings.program, lab.settings.images, site / "entry", "--pool", "0", *flags("entry")))
    write({"owner": owner.rest.port, "entry": entry.rest.port})
    for name in ADDRESSES:
        stack.enter_context(background("/usr/sbin/haproxy", "-q", "-db", "-f", site / name / "haproxy.cfg"))
    wait_until(lambda: len(entry.rest.call("GET", "/hosts")["data"]) == 2, "the fleet")
    local, other = (stack.enter_context(closing(owner.rest.over_tls(doors[name], site / "owner/ca.pem")))
                    for name in ADDRESSES)
    return local, other


def simulate(etcd: Etcd, rest: Rest, model: Any, count: int) -> None:
    """The simulated hosts all have the owner's address, so a call for one is really forwarded."""
    load = rest.call("GET", "/hosts")["data"][-1] | {"images": ["simulated"], "max_screens": 1000}
    fleet = rest.call("GET", "/me")["organization"]["id"]
    address = f"{ADDRESSES['owner']}:{FLEET_PORT}"
    values: dict[str, Any] = {}
    for host in range(SIMULATED_HOSTS):
        values[f"hosts/sim{host}"] = {"address": address, "mark": f"sim{host:02}", "fleet": fleet}
        values[f"live/sim{host}"] = load | {"screens": count // SIMULATED_HOSTS}
    for number in range(count):
        screen_id = f"scr_sim{number % SIMULATED_HOSTS:02}{number:015}"
        values[f"entries/{screen_id}"] = model | {"id": screen_id, "name": f"sim-{number}"}
    etcd.put(values)
    wait_until(lambda: bool(rest.call("GET", "/me")["screens"]["count"] > count), "the directory")
    time.sleep(2)


def refused(why: str, rest: Rest, method: str, path: str, body: object = None) -> None:
    try:
        rest.call(method, path, body)
    except BenchError as error:
        return require(why in str(error), str(error))
    raise BenchError(f"A call was not refused with '{why}'.")


def at_scale(lab: Lab, rest: Rest, folder: Path) -> list[Comparison]:
    tasks: dict[str, Callable[[], object]] = {
        "Routing": lambda: refused("SCREEN_NOT_FOUND", rest, "GET", f"/screens/scr_sim07{7:015}"),
        "Placement": lambda: refused("simulated", rest, "POST", "/screens", {"image": "simulated"}),
        "A page of the list": lambda: rest.call("GET", "/screens?limit=100"),
    }
    model = rest.call("GET", f"/screens/{lab.screen.id}")
    timings = {}
    for count in 500, 5000:
        simulate(Etcd(folder), rest, model, count)
        for task, call in tasks.items():
            timings[task, count] = Timing(f"{count} screens", sample(call, lab.settings.samples))
    return [Comparison(f"{task}, {SIMULATED_HOSTS} hosts", timings[task, 5000], timings[task, 500], 1 / 2)
            for task in tasks]


def costs(lab: Lab) -> list[Comparison]:
    with ExitStack() as stack:
        local, other = start_fleet(lab, stack)
        png = photograph()
        lab.screen.upload(PHOTO_FILE, png, len(png))
        ways = {"through another host": Screen(other, lab.screen.id),
                "through its own": Screen(local, lab.screen.id)}
        results = [*compare_scene(lab, ways, "text", *TEXT_SCENE),
                   *compare_scene(lab, ways, "photograph", *PHOTO_SCENE),
                   *at_scale(lab, other, lab.folder / "site/owner")]
        lab.stop_server()
    return results
