"""The operator's colour, made readable on the site's light and dark backgrounds."""

from dataclasses import dataclass
from functools import lru_cache

from coloraide import Color

from sources.errors import Refusal

# What WCAG's level AA asks of text, and a little for rounding.
CONTRAST = 4.6
STEP = 0.01  # Of OKLCh lightness, which runs from 0 to 1.
TINT_SHARE = 0.12
# The stylesheet's --page, --card and --soft. A test holds them equal.
LIGHT = ("#f8f7f3", "#ffffff", "#f0efea")
DARK = ("#121615", "#1a201e", "#252d2a")


@dataclass(frozen=True)
class Shades:
    accent: str  # For links and buttons.
    tint: str  # For backgrounds behind the accent.


def read_colour(typed: str) -> str:
    """Any colour of CSS, as #rrggbb. A shell takes # for a comment, so it may be left out."""
    for written in (typed, f"#{typed}"):
        found = Color.match(written, fullmatch=True)
        if found and found.color.alpha() == 1:
            return as_hex(found.color)
    raise Refusal(f"{typed[:60]!r} is no solid colour. Write one like #1d4ed8 or navy.")


def as_hex(colour: Color) -> str:
    return colour.convert("srgb").to_string(hex=True)


@lru_cache(maxsize=8)
def shades(colour: str, backgrounds: tuple[str, ...]) -> Shades:
    """The colour itself if it can be read on each background. Otherwise its hue, just dark or light enough."""
    page, card, _ = backgrounds
    tint = as_hex(Color(card).mix(colour, TINT_SHARE, space="srgb"))
    step = -STEP if Color(page).luminance() > 0.5 else STEP
    shade = Color(colour).convert("oklch")
    accent = colour
    while min(Color(accent).contrast(background) for background in (*backgrounds, tint)) < CONTRAST:
        shade["lightness"] += step
        accent = as_hex(shade)
    return Shades(accent, tint)


def stylesheet(colour: str) -> str:
    light = shades(colour, LIGHT)
    dark = shades(colour, DARK)
    return (
        f":root {{ --brand: {colour}; --accent: {light.accent}; --tint: {light.tint}; }}\n"
        f"@media (prefers-color-scheme: dark) {{ :root {{ --accent: {dark.accent}; --tint: {dark.tint}; }} }}\n"
    )
