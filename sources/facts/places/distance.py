"""A grid over the globe. An index of its cells finds the places that may be near a point."""

import math
from typing import NamedTuple

EARTH_RADIUS_KM = 6371.0
# The side of a cell in degrees, in each of two grids.
FINE = 1
COARSE = 10
MOST_FINE_CELLS = 50


class Point(NamedTuple):
    latitude: float
    longitude: float


def cell_name(size: int, row: int, column: int) -> str:
    return f"{size}:{row}:{column % (360 // size)}"


def cells_of(point: Point) -> list[str]:
    return [cell_name(size, int(point.latitude // size), int(point.longitude // size)) for size in (FINE, COARSE)]


def cells_around(centre: Point, km: float) -> list[str]:
    """Cells that cover the circle. They are of the fine grid if few of those do."""
    angle = km / EARTH_RADIUS_KM
    half_height = math.degrees(angle)
    half_width = 180.0  # Of a circle that holds a pole.
    if abs(centre.latitude) + half_height < 90:
        half_width = math.degrees(math.asin(math.sin(angle) / math.cos(math.radians(centre.latitude))))
    size = FINE if (2 * half_height) * (2 * half_width) <= MOST_FINE_CELLS * FINE**2 else COARSE
    rows = [row for row in spanning(centre.latitude, half_height, size) if -90 <= row * size <= 90]
    columns = spanning(centre.longitude, half_width, size)
    return sorted({cell_name(size, row, column) for row in rows for column in columns})


def spanning(middle: float, reach: float, size: int) -> range:
    return range(int((middle - reach) // size), int((middle + reach) // size) + 1)
