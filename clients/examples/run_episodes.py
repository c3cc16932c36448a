"""Sets a task up once, and scores two agents on identical copies of it: run_episodes.py"""

from collections.abc import Callable

from screenhost import Client, Screen

# The task is to add eggs to this list, which is open in the editor.
LIST = "milk\nbread\n"
WANTED = ["milk", "bread", "eggs"]


def make_template(client: Client) -> str:
    with client.create(kind="disposable") as screen:
        screen.write_file("list.txt", LIST)
        screen.exec("mousepad list.txt & xdotool search --sync --onlyvisible --name list.txt")
        screen.act([{"type": "settle"}])
        template_id = client.create_template(screen.id, "shopping-list")["template_id"]
    assert template_id
    return template_id


def careless_agent(screen: Screen) -> None:
    screen.type("eggs")
    screen.press("ctrl+s")


def careful_agent(screen: Screen) -> None:
    screen.press("ctrl+End")
    screen.type("eggs")
    screen.press("ctrl+s")


def run_episode(client: Client, template_id: str, agent: Callable[[Screen], None]) -> None:
    with client.create(kind="disposable", template_id=template_id) as screen:
        agent(screen)
        # The editor's title starts with a star until the file has been saved.
        screen.act([{"type": "settle"}], expect={
            "conditions": [{"window_title": "*", "gone": True}], "timeout_ms": 20_000})
        items = screen.read_file("list.txt").decode().split()
        print(agent.__name__, "passed" if items == WANTED else "failed", items)


def main() -> None:
    client = Client()
    template_id = make_template(client)
    try:
        for agent in (careless_agent, careful_agent):
            run_episode(client, template_id, agent)
    finally:
        client.delete_template(template_id)


if __name__ == "__main__":
    main()
