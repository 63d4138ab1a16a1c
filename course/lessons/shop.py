"""The shop of Unit 3: its help articles and its orders, with invented prices in dollars."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

ARTICLES: dict[str, list[str]] = {
    "returns": [
        "You can return an item within 30 days of delivery. It must be unused, and still in the "
        "box that it came in.",
        "A refund takes 5 working days from the moment that the parcel reaches us. It goes to the "
        "card that paid for the order.",
    ],
    "shipping": [
        "Standard shipping costs 4 dollars, and is free for orders over 50 dollars. The parcel "
        "arrives in 3 to 6 working days.",
        "Express delivery takes 1 working day, for a fee of 12 dollars. Choose it before noon, "
        "from Monday to Friday.",
    ],
    "warranty": [
        "The warranty lasts 2 years on every kettle, grinder and scale. It covers faults in the "
        "making, and excludes drops and limescale.",
        "To claim a repair, send us a photo of the fault and the number of your order. We collect "
        "the appliance from your home.",
    ],
    "care": [
        "Descale a kettle once a month: boil equal parts of water and white vinegar, leave it for "
        "an hour, and rinse it twice.",
        "Clean a grinder with a dry brush, after you have unplugged it. Never wash its blades, "
        "because they rust very quickly.",
    ],
}

ORDERS: dict[int, dict[str, Any]] = {
    101: {"customer": "Ana", "item": "Kettle", "price": 40, "status": "delivered"},
    102: {"customer": "Ana", "item": "Teapot", "price": 25, "status": "shipped"},
    103: {"customer": "Luis", "item": "Grinder", "price": 90, "status": "delivered"},
    104: {"customer": "Luis", "item": "Mug", "price": 8, "status": "delivered"},
    105: {"customer": "Eva", "item": "Kettle", "price": 40, "status": "shipped"},
    106: {"customer": "Eva", "item": "Scale", "price": 30, "status": "delivered"},
}
CITIES = {"Ana": "Lima", "Luis": "Madrid", "Eva": "Quito"}

TABLES = """
CREATE TABLE customers (name TEXT PRIMARY KEY, city TEXT);
CREATE TABLE orders (
    id INTEGER PRIMARY KEY,
    customer TEXT REFERENCES customers (name),
    item TEXT,
    price INTEGER,  -- in dollars
    status TEXT  -- 'shipped' or 'delivered'
);
"""


def describe(order_id: int) -> str:
    order = ORDERS[order_id]
    return f"Order {order_id}: {order['item']}, {order['price']} dollars, {order['status']}."


def create_database(path: Path) -> None:
    """Write the customers and the orders to a SQLite file, in place of any that is there."""
    path.unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.executescript(TABLES)
        connection.executemany("INSERT INTO customers VALUES (?, ?)", CITIES.items())
        connection.executemany(
            "INSERT INTO orders VALUES (?, ?, ?, ?, ?)",
            [(order_id, *order.values()) for order_id, order in ORDERS.items()],
        )
