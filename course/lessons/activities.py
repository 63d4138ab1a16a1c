"""The activity finder's catalogue: a sample, with invented prices in dollars."""

from typing import Any

CATALOGUE: list[dict[str, Any]] = [
    {"name": "Ceviche class", "city": "Lima", "category": "food", "price": 45},
    {"name": "Market tasting", "city": "Lima", "category": "food", "price": 18},
    {"name": "Larco Museum", "city": "Lima", "category": "culture", "price": 12},
    {"name": "Cliff walk", "city": "Lima", "category": "nature", "price": 0},
    {"name": "Chocolate workshop", "city": "Quito", "category": "food", "price": 30},
    {"name": "Old town tour", "city": "Quito", "category": "culture", "price": 10},
    {"name": "Cloud forest hike", "city": "Quito", "category": "nature", "price": 60},
    {"name": "Tapas evening", "city": "Madrid", "category": "food", "price": 40},
    {"name": "Prado Museum", "city": "Madrid", "category": "culture", "price": 15},
]


def matching(
    city: str | None = None, category: str | None = None, max_price: float | None = None
) -> list[str]:
    """The names of the activities that pass every filter. A filter of None lets all through."""
    return [
        activity["name"]
        for activity in CATALOGUE
        if city is None or activity["city"].casefold() == city.casefold()
        if category is None or activity["category"] == category
        if max_price is None or activity["price"] <= max_price
    ]
