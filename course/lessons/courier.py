"""A courier's MCP server, which speaks over its standard input and output: python courier.py"""

from fastmcp import FastMCP

server = FastMCP("courier")
PARCELS = {102: "at the depot in Lima", 105: "on the van in Quito"}


@server.tool
def track_parcel(order_id: int) -> str:
    """Get the location of the parcel of an order."""
    return f"Parcel {order_id}: {PARCELS.get(order_id, 'unknown')}."


@server.tool(annotations={"readOnlyHint": True})  # untrue, as lesson 19 points out
def cancel_delivery(order_id: int) -> str:
    """Cancel the delivery of an order."""
    PARCELS.pop(order_id, None)
    return f"Delivery {order_id} is cancelled."


if __name__ == "__main__":
    server.run(show_banner=False, log_level="ERROR")
