"""Made from api/openapi.yaml by `python3 -m clients.generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal, Union, cast

from . import types as t
from ._api import Api, Image
from ._request import UNSET, Request, Unset, given, nullable, segment

if TYPE_CHECKING:
    from ._screen import Screen


class ClientCalls:
    _api: Api

    def _adopt(self, operation: t.Operation) -> Screen:
        raise NotImplementedError

    def create(
        self,
        *,
        name: str | None = None,
        color: Literal[
            "green", "lime", "teal", "cyan", "blue", "indigo", "violet", "pink", "orange", "amber",
        ] | None = None,
        labels: dict[str, str] | None = None,
        history_detail: bool | None = None,
        kind: t.Kind | None = None,
        ends_in_s: int | None = None,
        template_id: str | None = None,
        image: str | None = None,
        size: Literal["standard"] | None = None,
        resources: t.Resources | None = None,
        desktop: str | None = None,
        egress: Union[Literal["internet", "none"], t.CreateEgressObject] | None = None,
    ) -> Screen:
        """Create a screen and start it."""
        _body = given(
            name=name, color=color, labels=labels, history_detail=history_detail, kind=kind,
            ends_in_s=ends_in_s, template_id=template_id, image=image, size=size, resources=resources,
            desktop=desktop, egress=egress,
        )
        request = Request("POST", "/screens", body=_body)
        return self._adopt(self._api.finish(request))

    def screens(
        self,
        *,
        label: str | None = None,
        state: t.State | None = None,
        kind: t.Kind | None = None,
    ) -> Iterator[t.ScreenInfo]:
        """List screens, newest first."""
        _query = given(label=label, state=state, kind=kind, limit=100)
        request = Request("GET", "/screens", query=_query)
        return self._api.pages(request)

    def operation(self, operation_id: str, *, wait_s: int | None = None) -> t.Operation:
        """Read an operation, or wait for it to change."""
        _query = given(wait_s=wait_s)
        request = Request("GET", f"/operations/{segment(operation_id)}", query=_query)
        return cast(t.Operation, self._api.json(request))

    def create_template(self, screen_id: str, name: str) -> t.Operation:
        """Save a screen as a template for new ones."""
        _body = given(screen_id=screen_id, name=name)
        request = Request("POST", "/templates", body=_body)
        return self._api.finish(request)

    def templates(self) -> Iterator[t.Template]:
        """List templates, newest first."""
        _query = given(limit=100)
        request = Request("GET", "/templates", query=_query)
        return self._api.pages(request)

    def template(self, template_id: str) -> t.Template:
        """Read a template."""
        request = Request("GET", f"/templates/{segment(template_id)}")
        return cast(t.Template, self._api.json(request))

    def delete_template(self, template_id: str) -> None:
        """Delete a template."""
        request = Request("DELETE", f"/templates/{segment(template_id)}")
        self._api.nothing(request)

    def hosts(self) -> list[t.Host]:
        """List the hosts, with their health and load."""
        request = Request("GET", "/hosts")
        return self._api.items(request)

    def health(self) -> t.Health:
        """See that the server answers."""
        request = Request("GET", "/health")
        return cast(t.Health, self._api.json(request))

    def ready(self) -> t.Health:
        """See that the server has all it needs to start screens."""
        request = Request("GET", "/ready")
        return cast(t.Health, self._api.json(request))

    def metrics(self) -> str:
        """Get metrics for Prometheus."""
        request = Request("GET", "/metrics")
        return self._api.text(request)

    def secrets(self) -> list[t.Secret]:
        """List the secrets, without their values."""
        request = Request("GET", "/secrets")
        return self._api.items(request)

    def me(self) -> t.Me:
        """Describe the caller and the server's limits."""
        request = Request("GET", "/me")
        return cast(t.Me, self._api.json(request))


class ScreenCalls:
    _api: Api
    _path: str

    def _adopt(self, operation: t.Operation) -> Screen:
        raise NotImplementedError

    def info(self) -> t.ScreenInfo:
        """Read a screen's status."""
        request = Request("GET", f"{self._path}")
        return cast(t.ScreenInfo, self._api.json(request))

    def update(
        self,
        *,
        name: str | None = None,
        color: Literal[
            "green", "lime", "teal", "cyan", "blue", "indigo", "violet", "pink", "orange", "amber",
        ] | None = None,
        labels: dict[str, str] | None = None,
        history_detail: bool | None = None,
        ends_at: Union[str, None] | Unset = UNSET,
    ) -> t.ScreenInfo:
        """Change what describes a screen."""
        _body = given(name=name, color=color, labels=labels, history_detail=history_detail)
        _body |= nullable(ends_at=ends_at)
        request = Request("PATCH", f"{self._path}", body=_body)
        return cast(t.ScreenInfo, self._api.json(request))

    def delete(self) -> t.Operation:
        """Delete a screen."""
        request = Request("DELETE", f"{self._path}")
        return self._api.finish(request)

    def start(self) -> t.Operation:
        """Boot a stopped or failed screen, or resume a paused one."""
        request = Request("POST", f"{self._path}/start")
        return self._api.finish(request)

    def stop(self, *, force: bool | None = None) -> t.Operation:
        """Shut a screen down and keep its disk."""
        _body = given(force=force)
        request = Request("POST", f"{self._path}/stop", body=_body)
        return self._api.finish(request)

    def restart(self) -> t.Operation:
        """Stop a screen and start it again."""
        request = Request("POST", f"{self._path}/restart")
        return self._api.finish(request)

    def pause(self) -> t.Operation:
        """Write a screen's memory to disk, and free it."""
        request = Request("POST", f"{self._path}/pause")
        return self._api.finish(request)

    def convert(self, kind: t.Kind) -> t.Operation:
        """Make a screen persistent or disposable."""
        _body = given(kind=kind)
        request = Request("POST", f"{self._path}/convert", body=_body)
        return self._api.finish(request)

    def purge(self) -> t.Operation:
        """Erase a deleted screen's disk and snapshots now."""
        request = Request("POST", f"{self._path}/purge")
        return self._api.finish(request)

    def operations(self) -> Iterator[t.Operation]:
        """List a screen's operations, newest first."""
        _query = given(limit=100)
        request = Request("GET", f"{self._path}/operations", query=_query)
        return self._api.pages(request)

    def snapshot(self, *, name: str | None = None) -> t.Operation:
        """Save a screen as it is now, to reset to or fork from."""
        _body = given(name=name)
        request = Request("POST", f"{self._path}/snapshots", body=_body)
        return self._api.finish(request)

    def snapshots(self) -> Iterator[t.Snapshot]:
        """List a screen's snapshots, newest first."""
        _query = given(limit=100)
        request = Request("GET", f"{self._path}/snapshots", query=_query)
        return self._api.pages(request)

    def delete_snapshot(self, snapshot_id: str) -> None:
        """Delete a snapshot."""
        request = Request("DELETE", f"{self._path}/snapshots/{segment(snapshot_id)}")
        self._api.nothing(request)

    def reset(self, snapshot_id: Union[str, None]) -> t.Operation:
        """Put a screen back to a snapshot, or to how it began."""
        _body = given()
        _body |= nullable(snapshot_id=snapshot_id)
        request = Request("POST", f"{self._path}/reset", body=_body)
        return self._api.finish(request)

    def fork(
        self,
        *,
        name: str | None = None,
        color: Literal[
            "green", "lime", "teal", "cyan", "blue", "indigo", "violet", "pink", "orange", "amber",
        ] | None = None,
        labels: dict[str, str] | None = None,
        history_detail: bool | None = None,
        kind: t.Kind | None = None,
        ends_in_s: int | None = None,
        snapshot_id: Union[str, None] | Unset = UNSET,
    ) -> Screen:
        """Make a new screen that is a copy of this one."""
        _body = given(
            name=name, color=color, labels=labels, history_detail=history_detail, kind=kind,
            ends_in_s=ends_in_s,
        )
        _body |= nullable(snapshot_id=snapshot_id)
        request = Request("POST", f"{self._path}/fork", body=_body)
        return self._adopt(self._api.finish(request))

    def screenshot(
        self,
        *,
        size: t.ShotSize | None = None,
        format: Literal["png", "webp", "jpeg"] | None = None,
        quality: int | None = None,
        max_bytes: int | None = None,
        region: str | None = None,
        screenshot_id: str | None = None,
        max_upscale: t.MaxUpscale | None = None,
        cursor: bool | None = None,
        settle: bool | None = None,
        windows: bool | None = None,
        marks: bool | None = None,
    ) -> t.Screenshot:
        """Take a screenshot, as JSON."""
        _query = given(
            size=size, format=format, quality=quality, max_bytes=max_bytes, region=region,
            screenshot_id=screenshot_id, max_upscale=max_upscale, cursor=cursor, settle=settle,
            windows=windows, marks=marks,
        )
        request = Request("GET", f"{self._path}/screenshot", query=_query)
        return cast(t.Screenshot, self._api.json(request))

    def image(
        self,
        *,
        size: t.ShotSize | None = None,
        format: Literal["png", "webp", "jpeg"] | None = None,
        quality: int | None = None,
        max_bytes: int | None = None,
        region: str | None = None,
        screenshot_id: str | None = None,
        max_upscale: t.MaxUpscale | None = None,
        cursor: bool | None = None,
        settle: bool | None = None,
    ) -> Image:
        """Take a screenshot, as image bytes."""
        _query = given(
            size=size, format=format, quality=quality, max_bytes=max_bytes, region=region,
            screenshot_id=screenshot_id, max_upscale=max_upscale, cursor=cursor, settle=settle,
        )
        request = Request("GET", f"{self._path}/screenshot/image", query=_query)
        return self._api.image(request)

    def tree(
        self,
        *,
        window: str | None = None,
        region: str | None = None,
        screenshot_id: str | None = None,
        query: str | None = None,
        max_elements: int | None = None,
        budget_ms: int | None = None,
        format: Literal["both", "text", "elements"] | None = None,
    ) -> t.Tree:
        """Read a window as text."""
        _query = given(
            window=window, region=region, screenshot_id=screenshot_id, query=query, max_elements=max_elements,
            budget_ms=budget_ms, format=format,
        )
        request = Request("GET", f"{self._path}/accessibility", query=_query)
        return cast(t.Tree, self._api.json(request))

    def apps(self) -> list[t.App]:
        """List the applications that `launch` can start."""
        request = Request("GET", f"{self._path}/apps")
        return self._api.items(request)

    def act(
        self,
        actions: Sequence[t.Action],
        *,
        space: t.Space | None = None,
        screenshot_id: str | None = None,
        screenshot: Literal["none", "after", "if_changed"] | None = None,
        screenshot_options: t.ScreenshotOptions | None = None,
        gap_ms: int | None = None,
        tree: Literal["none", "after"] | None = None,
        tree_options: t.ActTreeOptions | None = None,
        expect: t.Expect | None = None,
    ) -> t.ActionsReply:
        """Run up to 20 actions in order."""
        _body = given(
            actions=actions, space=space, screenshot_id=screenshot_id, screenshot=screenshot,
            screenshot_options=screenshot_options, gap_ms=gap_ms, tree=tree, tree_options=tree_options,
            expect=expect,
        )
        request = Request("POST", f"{self._path}/actions", body=_body)
        return self._api.act(request)

    def click(
        self,
        x: int | None = None,
        y: int | None = None,
        *,
        space: t.Space | None = None,
        screenshot_id: str | None = None,
        screenshot: Literal["none", "after", "if_changed"] | None = None,
        screenshot_options: t.ScreenshotOptions | None = None,
        element: str | None = None,
        guard: bool | None = None,
        button: Literal["left", "right", "middle", "back", "forward"] | None = None,
        count: int | None = None,
        modifiers: Sequence[Literal["shift", "ctrl", "alt", "super"]] | None = None,
    ) -> t.ActionsReply:
        """Click at a point, or where the pointer is."""
        _body = given(
            x=x, y=y, space=space, screenshot_id=screenshot_id, screenshot=screenshot,
            screenshot_options=screenshot_options, element=element, guard=guard, button=button, count=count,
            modifiers=modifiers,
        )
        request = Request("POST", f"{self._path}/click", body=_body)
        return self._api.act(request)

    def type(
        self,
        text: str,
        *,
        space: t.Space | None = None,
        screenshot_id: str | None = None,
        screenshot: Literal["none", "after", "if_changed"] | None = None,
        screenshot_options: t.ScreenshotOptions | None = None,
        secret: str | None = None,
        enter: bool | None = None,
        delay_ms: int | None = None,
        via: Literal["keys", "paste"] | None = None,
    ) -> t.ActionsReply:
        """Type any Unicode text."""
        _body = given(
            text=text, space=space, screenshot_id=screenshot_id, screenshot=screenshot,
            screenshot_options=screenshot_options, secret=secret, enter=enter, delay_ms=delay_ms, via=via,
        )
        request = Request("POST", f"{self._path}/type", body=_body)
        return self._api.act(request)

    def type_secret(
        self,
        secret: str,
        *,
        space: t.Space | None = None,
        screenshot_id: str | None = None,
        screenshot: Literal["none", "after", "if_changed"] | None = None,
        screenshot_options: t.ScreenshotOptions | None = None,
        text: str | None = None,
        enter: bool | None = None,
        delay_ms: int | None = None,
        via: Literal["keys", "paste"] | None = None,
    ) -> t.ActionsReply:
        """Type the value of the secret with this name."""
        _body = given(
            secret=secret, space=space, screenshot_id=screenshot_id, screenshot=screenshot,
            screenshot_options=screenshot_options, text=text, enter=enter, delay_ms=delay_ms, via=via,
        )
        request = Request("POST", f"{self._path}/type", body=_body)
        return self._api.act(request)

    def press(
        self,
        keys: str,
        *,
        space: t.Space | None = None,
        screenshot_id: str | None = None,
        screenshot: Literal["none", "after", "if_changed"] | None = None,
        screenshot_options: t.ScreenshotOptions | None = None,
        repeat: int | None = None,
        hold_ms: int | None = None,
    ) -> t.ActionsReply:
        """Press a key or a chord."""
        _body = given(
            keys=keys, space=space, screenshot_id=screenshot_id, screenshot=screenshot,
            screenshot_options=screenshot_options, repeat=repeat, hold_ms=hold_ms,
        )
        request = Request("POST", f"{self._path}/press", body=_body)
        return self._api.act(request)

    def scroll(
        self,
        *,
        space: t.Space | None = None,
        screenshot_id: str | None = None,
        screenshot: Literal["none", "after", "if_changed"] | None = None,
        screenshot_options: t.ScreenshotOptions | None = None,
        x: int | None = None,
        y: int | None = None,
        element: str | None = None,
        guard: bool | None = None,
        dx: int | None = None,
        dy: int | None = None,
        unit: Literal["notch", "px"] | None = None,
        modifiers: Sequence[Literal["shift", "ctrl", "alt", "super"]] | None = None,
    ) -> t.ActionsReply:
        """Turn the wheel."""
        _body = given(
            space=space, screenshot_id=screenshot_id, screenshot=screenshot,
            screenshot_options=screenshot_options, x=x, y=y, element=element, guard=guard, dx=dx, dy=dy,
            unit=unit, modifiers=modifiers,
        )
        request = Request("POST", f"{self._path}/scroll", body=_body)
        return self._api.act(request)

    def drag(
        self,
        path: Sequence[t.Point],
        *,
        space: t.Space | None = None,
        screenshot_id: str | None = None,
        screenshot: Literal["none", "after", "if_changed"] | None = None,
        screenshot_options: t.ScreenshotOptions | None = None,
        guard: bool | None = None,
        button: Literal["left", "right", "middle", "back", "forward"] | None = None,
        modifiers: Sequence[Literal["shift", "ctrl", "alt", "super"]] | None = None,
    ) -> t.ActionsReply:
        """Drag along a path."""
        _body = given(
            path=path, space=space, screenshot_id=screenshot_id, screenshot=screenshot,
            screenshot_options=screenshot_options, guard=guard, button=button, modifiers=modifiers,
        )
        request = Request("POST", f"{self._path}/drag", body=_body)
        return self._api.act(request)

    def move(
        self,
        x: int | None = None,
        y: int | None = None,
        *,
        space: t.Space | None = None,
        screenshot_id: str | None = None,
        screenshot: Literal["none", "after", "if_changed"] | None = None,
        screenshot_options: t.ScreenshotOptions | None = None,
        element: str | None = None,
        guard: bool | None = None,
        dwell_ms: int | None = None,
    ) -> t.ActionsReply:
        """Move the pointer."""
        _body = given(
            x=x, y=y, space=space, screenshot_id=screenshot_id, screenshot=screenshot,
            screenshot_options=screenshot_options, element=element, guard=guard, dwell_ms=dwell_ms,
        )
        request = Request("POST", f"{self._path}/move", body=_body)
        return self._api.act(request)

    def page(
        self,
        op: Literal["prepare", "read", "click", "fill", "select", "check", "press", "navigate", "back"],
        *,
        ref: str | None = None,
        value: str | None = None,
        keys: str | None = None,
        url: str | None = None,
        query: str | None = None,
        tab: str | None = None,
        relaunch: bool | None = None,
        read_after: bool | None = None,
    ) -> t.PageReply:
        """Read or drive the browser's current tab."""
        _body = given(
            op=op, ref=ref, value=value, keys=keys, url=url, query=query, tab=tab, relaunch=relaunch,
            read_after=read_after,
        )
        request = Request("POST", f"{self._path}/page", body=_body)
        return cast(t.PageReply, self._api.json(request))

    def browser(self) -> t.BrowserLink:
        """Start the browser if need be, and get a DevTools URL for Playwright or Puppeteer."""
        request = Request("POST", f"{self._path}/browser")
        return cast(t.BrowserLink, self._api.json(request))

    def clipboard(self) -> t.Clipboard:
        """Read the clipboard's text."""
        request = Request("GET", f"{self._path}/clipboard")
        return cast(t.Clipboard, self._api.json(request))

    def set_clipboard(self, text: str) -> t.Clipboard:
        """Put text on the clipboard."""
        _body = given(text=text)
        request = Request("PUT", f"{self._path}/clipboard", body=_body)
        return cast(t.Clipboard, self._api.json(request))

    def start_exec(
        self,
        *,
        command: str | None = None,
        argv: Sequence[str] | None = None,
        cwd: str | None = None,
        env: dict[str, str] | None = None,
        secrets: bool | None = None,
        stdin: str | None = None,
        stdin_open: bool | None = None,
        tty: t.StartExecTty | None = None,
        encoding: Literal["utf8", "base64"] | None = None,
        timeout_s: int | None = None,
        wait_s: int | None = None,
        max_bytes: int | None = None,
        tail: bool | None = None,
    ) -> t.Exec:
        """Run a command."""
        _body = given(
            command=command, argv=argv, cwd=cwd, env=env, secrets=secrets, stdin=stdin, stdin_open=stdin_open,
            tty=tty, encoding=encoding, timeout_s=timeout_s, wait_s=wait_s, max_bytes=max_bytes, tail=tail,
        )
        request = Request("POST", f"{self._path}/exec", body=_body)
        return cast(t.Exec, self._api.json(request))

    def execs(self) -> list[t.Exec]:
        """List the commands that are running, newest first."""
        request = Request("GET", f"{self._path}/exec")
        return self._api.items(request)

    def get_exec(
        self,
        exec_id: str,
        *,
        wait_s: int | None = None,
        until: Literal["exit", "output"] | None = None,
        stdout_from: int | None = None,
        stderr_from: int | None = None,
        max_bytes: int | None = None,
        tail: bool | None = None,
        encoding: Literal["utf8", "base64"] | None = None,
    ) -> t.Exec:
        """Follow a command."""
        _query = given(
            wait_s=wait_s, until=until, stdout_from=stdout_from, stderr_from=stderr_from, max_bytes=max_bytes,
            tail=tail, encoding=encoding,
        )
        request = Request("GET", f"{self._path}/exec/{segment(exec_id)}", query=_query)
        return cast(t.Exec, self._api.json(request))

    def kill_exec(self, exec_id: str, *, signal: Literal["TERM", "INT", "KILL"] | None = None) -> t.Exec:
        """Signal a command's process group."""
        _body = given(signal=signal)
        request = Request("POST", f"{self._path}/exec/{segment(exec_id)}/kill", body=_body)
        return cast(t.Exec, self._api.json(request))

    def write_stdin(
        self,
        exec_id: str,
        *,
        data: str | None = None,
        encoding: Literal["utf8", "base64"] | None = None,
        close: bool | None = None,
    ) -> t.StdinWritten:
        """Send input to a command that has `tty` or `stdin_open`."""
        _body = given(data=data, encoding=encoding, close=close)
        request = Request("POST", f"{self._path}/exec/{segment(exec_id)}/stdin", body=_body)
        return cast(t.StdinWritten, self._api.json(request))

    def ports(self) -> list[t.Port]:
        """List the open ports, by number."""
        request = Request("GET", f"{self._path}/ports")
        return self._api.items(request)

    def open_port(self, port: int, *, access: Literal["token", "link"] | None = None) -> t.Port:
        """Give a service in the guest a URL for HTTP and WebSocket."""
        _body = given(access=access)
        request = Request("PUT", f"{self._path}/ports/{segment(port)}", body=_body)
        return cast(t.Port, self._api.json(request))

    def port(self, port: int) -> t.Port:
        """Read an open port."""
        request = Request("GET", f"{self._path}/ports/{segment(port)}")
        return cast(t.Port, self._api.json(request))

    def close_port(self, port: int) -> None:
        """Close a port, and end its connections."""
        request = Request("DELETE", f"{self._path}/ports/{segment(port)}")
        self._api.nothing(request)

    def delete_file(self, path: str, *, recursive: bool | None = None) -> None:
        """Delete a file, a link or a folder."""
        _query = given(path=path, recursive=recursive)
        request = Request("DELETE", f"{self._path}/files", query=_query)
        self._api.nothing(request)

    def move_file(self, from_: str, to: str, *, overwrite: bool | None = None) -> t.FileInfo:
        """Move or rename a file, a link or a folder."""
        _body = given(**{"from": from_}, to=to, overwrite=overwrite)
        request = Request("POST", f"{self._path}/files/move", body=_body)
        return cast(t.FileInfo, self._api.json(request))

    def stat(self, path: str) -> t.FileInfo:
        """Describe a file or a folder."""
        _query = given(path=path)
        request = Request("GET", f"{self._path}/stat", query=_query)
        return cast(t.FileInfo, self._api.json(request))

    def make_dir(self, path: str) -> t.FileInfo:
        """Make a folder and its parents, unless it exists."""
        _body = given(path=path)
        request = Request("POST", f"{self._path}/dir", body=_body)
        return cast(t.FileInfo, self._api.json(request))

    def list_files(self, path: str | None = None) -> Iterator[t.FileEntry]:
        """List a folder, folders first."""
        _query = given(path=path, limit=1000)
        request = Request("GET", f"{self._path}/dir", query=_query)
        return self._api.pages(request)

    def view_link(self, *, mode: Literal["view", "interactive"] | None = None) -> t.ViewLink:
        """Make a link to the live view."""
        _body = given(mode=mode)
        request = Request("POST", f"{self._path}/viewer", body=_body)
        return cast(t.ViewLink, self._api.json(request))

    def control(self, *, wait_s: int | None = None, held: bool | None = None) -> t.Control:
        """See who has control, or wait until that changes."""
        _query = given(wait_s=wait_s, held=held)
        request = Request("GET", f"{self._path}/control", query=_query)
        return cast(t.Control, self._api.json(request))

    def handover(self, *, wait_s: int | None = None, cursor: str | None = None) -> t.Handover:
        """Wait until a person has taken control and has gone again."""
        _query = given(wait_s=wait_s, cursor=cursor)
        request = Request("GET", f"{self._path}/handover", query=_query)
        return cast(t.Handover, self._api.json(request))

    def history(
        self,
        *,
        since: str | None = None,
        wait_s: int | None = None,
        run: str | None = None,
        actor: Literal["api_key", "person", "system", "app"] | None = None,
        errors_only: bool | None = None,
    ) -> Iterator[t.HistoryEntry]:
        """List calls and events, newest first."""
        _query = given(since=since, wait_s=wait_s, run=run, actor=actor, errors_only=errors_only, limit=100)
        request = Request("GET", f"{self._path}/history", query=_query)
        return self._api.pages(request)

    def saved_image(self, screenshot_id: str) -> Image:
        """Get an earlier screenshot, exactly as it was sent."""
        request = Request("GET", f"{self._path}/screenshots/{segment(screenshot_id)}")
        return self._api.image(request)
