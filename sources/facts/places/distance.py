"""A grid over the globe. An index of its cells finds the places that may be near a point."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

EARTH_RADIUS_KM = 6371.0
# The side of a cell in degrees, in each of two grids.
FINE = 1
COARSE = 10
ROUNDING = 1e-6  # In degrees.


class Point(NamedTuple):
    latitude: float
    longitude: float


def cell_name(size: int, row: int, column: int) -> str:
    return f"{size}:{row}:{column % (360 // size)}"


def cells_of(point: Point) -> list[str]:
    return [cell_name(size, int(point.latitude // size), int(point.longitude // size)) for size in (FINE, COARSE)]


@lru_cache(64)
def cells_around(centre: Point, km: float, most: int) -> tuple[str, ...]:
    """Cells that cover the circle.

    The coarse ones of which it touches least give way to their fine ones, while that makes no more than `most`.
    """
    touched: defaultdict[str, list[tuple[int, range]]] = defaultdict(list)
    for row, columns in fine_rows(centre, km):
        for coarse in range(columns.start // COARSE, (columns.stop - 1) // COARSE + 1):
            inside = range(max(columns.start, coarse * COARSE), min(columns.stop, (coarse + 1) * COARSE))
            touched[cell_name(COARSE, row // COARSE, coarse)].append((row, inside))
    sizes = {name: sum(len(columns) for _, columns in rows) for name, rows in touched.items()}
    cells = set(touched)
    for name in sorted(touched, key=lambda name: (sizes[name], name)):
        if len(cells) + sizes[name] - 1 > most:
            break
        cells.remove(name)
        cells.update(cell_name(FINE, row, column) for row, columns in touched[name] for column in columns)
    return tuple(sorted(cells))


def fine_rows(centre: Point, km: float) -> Iterator[tuple[int, range]]:
    """Each row of the fine grid that the circle touches, with the columns that it touches there."""
    angle = min(km / EARTH_RADIUS_KM, math.pi)
    # A circle is widest on this latitude. If it has none, it holds a pole, and is widest at one end of any row.
    sine = math.sin(math.radians(centre.latitude)) / math.cos(angle)
    widest = math.degrees(math.asin(sine)) if abs(sine) < 1 else 90
    for row in spanning(centre.latitude, math.degrees(angle)):
        if -90 <= row <= 90:
            latitudes = (row, min(row + FINE, 90), min(max(widest, row), row + FINE))
            yield row, spanning(centre.longitude, max(half_width(centre, angle, one) for one in latitudes))


def half_width(centre: Point, angle: float, latitude: float) -> float:
    """In degrees of longitude, on one latitude."""
    own, other = math.radians(centre.latitude), math.radians(latitude)
    haversine = (math.sin(angle / 2) ** 2 - math.sin((other - own) / 2) ** 2) / (math.cos(own) * math.cos(other))
    return math.degrees(2 * math.asin(math.sqrt(min(max(haversine, 0), 1))))


def spanning(middle: float, reach: float) -> range:
    return range(math.floor(middle - reach - ROUNDING), math.floor(middle + reach + ROUNDING) + 1)
