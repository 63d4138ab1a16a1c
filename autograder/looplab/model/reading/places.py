"""Which of the names in a question are places to ask about."""

import re
from functools import cache
from itertools import pairwise

from babel import Locale

from looplab.model.reading import vocabulary as v
from looplab.model.reading.words import Name, fold, language_of, names


def places_in(text: str) -> list[Name]:
    places = [name for name in names(text) if not re.fullmatch(v.NOT_A_PLACE, fold(name.text))]
    if places and text.isascii() and language_of(text) == "es":
        # Typed with no accents at all. A real model would spell a country properly.
        spelt = _country_names("es")
        return [place._replace(text=spelt.get(fold(place.text), place.text)) for place in places]
    return places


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
    is_country = any(name in _country_names(language) for language in ("en", "es"))
    return (is_country and name not in v.CITY_STATES) or bool(re.fullmatch(v.REGIONS, name))


@cache
def _country_names(language: str) -> dict[str, str]:
    return {fold(name): name for name in Locale(language).territories.values()}
