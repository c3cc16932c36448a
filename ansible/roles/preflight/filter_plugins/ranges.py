"""ansible-core has no filters for addresses."""

from ipaddress import IPv4Network


def lies_within(text: str, ranges: list[str]) -> bool:
    """False too for what is no IPv4 address or range, such as 10.0.0.1/8."""
    try:
        return any(IPv4Network(text.strip()).subnet_of(IPv4Network(outer)) for outer in ranges)
    except ValueError:
        return False


class FilterModule:
    def filters(self) -> dict[str, object]:
        return {"lies_within": lies_within}
