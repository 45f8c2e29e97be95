"""A grid over the globe. An index of its cells finds the places that may be near a point."""

import math
from typing import NamedTuple

EARTH_RADIUS_KM = 6371.0
# The side of a cell in degrees, in each of two grids.
CELL_SIZES = (1, 10)
MOST_CELLS = 40


class Point(NamedTuple):
    latitude: float
    longitude: float


def cell_name(size: int, row: int, column: int) -> str:
    return f"{size}:{row}:{column % (360 // size)}"


def cells_of(point: Point) -> list[str]:
    return [cell_name(size, int(point.latitude // size), int(point.longitude // size)) for size in CELL_SIZES]


def cells_around(centre: Point, km: float) -> list[str] | None:
    """Cells that cover the circle, from the finest grid that needs few. None for a circle that is too large."""
    angle = km / EARTH_RADIUS_KM
    half_height = math.degrees(angle)
    if abs(centre.latitude) + half_height >= 90:
        return None
    half_width = math.degrees(math.asin(math.sin(angle) / math.cos(math.radians(centre.latitude))))
    for size in CELL_SIZES:
        rows = spanning(centre.latitude, half_height, size)
        columns = spanning(centre.longitude, half_width, size)
        if len(rows) * len(columns) <= MOST_CELLS:
            return [cell_name(size, row, column) for row in rows for column in columns]
    return None


def spanning(middle: float, reach: float, size: int) -> range:
    return range(int((middle - reach) // size), int((middle + reach) // size) + 1)
