"""Google's two palettes, by colour id."""

from benchmark.apps.calendar_api.errors import invalid

FOREGROUND = "#1d1d1d"


def _palette(backgrounds: str) -> dict[str, str]:
    return {str(number): f"#{color}" for number, color in enumerate(backgrounds.split(), 1)}


PALETTES = {
    "calendar": _palette(
        "ac725e d06b64 f83a22 fa573c ff7537 ffad46 42d692 16a765 7bd148 b3dc6c fbe983 fad165 "
        "92e1c0 9fe1e7 9fc6e7 4986e7 9a9cff b99aff c2c2c2 cabdbf cca6ac f691b2 cd74e6 a47ae2"
    ),
    "event": _palette("a4bdfc 7ae7bf dbadff ff887c fbd75b ffb878 46d6db e1e1e1 5484ed 51b749 dc2127"),
}


def read_color(palette: str, color_id: str | None) -> str:
    if color_id and color_id not in PALETTES[palette]:
        raise invalid("colorId", f"{palette} colours are '1' to '{len(PALETTES[palette])}', as get_colors lists them")
    return color_id or ""


def nearest_calendar_color(background: str) -> str:
    def distance(color_id: str) -> int:
        pairs = zip(bytes.fromhex(background[1:]), bytes.fromhex(PALETTES["calendar"][color_id][1:]), strict=True)
        return sum((given - listed) ** 2 for given, listed in pairs)

    return min(PALETTES["calendar"], key=distance)
