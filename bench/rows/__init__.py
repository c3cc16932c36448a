"""The rows of the table. A row is a function from the lab to its comparisons."""

from collections.abc import Callable

from bench.lab import Lab
from bench.report import Comparison
from bench.rows import (agents, commands, crowd, devtools, each_interface, files, fleet, folders, idle,
                        live_view, pointer_and_keys, ports, saving, screenshots, starts, stored_rows,
                        terminals, tls)

#: In the order in which they run: the peers' VM starts only once the display rows are done.
ROWS: dict[str, Callable[[Lab], list[Comparison]]] = {
    "rows": stored_rows.tenfold,
    "idle": idle.waiting,
    "1080p": screenshots.on_desktop((1920, 1080)),
    "720p": screenshots.on_desktop((1280, 720)),
    "4k": screenshots.on_desktop((3840, 2160)),
    "tls": tls.through_proxy,
    "click": pointer_and_keys.click,
    "typing": pointer_and_keys.typing,
    "step": agents.step,
    "interfaces": each_interface.every_feature,
    "tree": agents.tree,
    "busy-click": ports.click_during_transfer,
    "viewers": live_view.screenshots_with_viewers,
    "control": live_view.take_control,
    "view": live_view.against_proxy,
    "playwright": devtools.playwright,
    "command": commands.nothing,
    "files": files.both_ways,
    "folders": folders.both_ways,
    "throughput": ports.throughput,
    "request": ports.small_request,
    "echo": terminals.echo,
    "start": starts.from_memory,
    "removal": starts.beside_a_removal,
    "save": saving.against_virsh,
    "fleet": fleet.costs,
    "crowd": crowd.thirty,
}
