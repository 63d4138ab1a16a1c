"""Which of the names in a question are places to ask about."""

import re
from functools import cache
from itertools import pairwise

from babel import Locale

from looplab.model.reading import vocabulary as v
from looplab.model.reading.words import Name, fold, names


def places_in(text: str) -> list[Name]:
    return [name for name in names(text) if not re.fullmatch(v.NOT_A_PLACE, fold(name.text))]


def cities_in(text: str) -> list[Name]:
    """The places, without the France of "Paris, France"."""
    places = places_in(text)
    regions = [
        region
        for city, region in pairwise(places)
        if text[city.end : region.start] in (", ", ",", " (", " in ", " en ")
        if _is_region(region) and not _is_region(city)
    ]
    return [place for place in places if place not in regions]


def _is_region(place: Name) -> bool:
    name = fold(place.text)
    return name in _countries() or bool(re.fullmatch(v.REGIONS, name))


@cache
def _countries() -> set[str]:
    known = (name for language in ("en", "es") for name in Locale(language).territories.values())
    return set(map(fold, known)) - v.CITY_STATES
