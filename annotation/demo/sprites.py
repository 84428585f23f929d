"""Pictures of the demo's things. Each is drawn on a 100 x 100 grid, stretched to fill its box."""

from functools import cache

from PIL import Image, ImageChops, ImageColor, ImageDraw

CLEAR = "#00000000"
OVERSAMPLING = 3  # Pillow does not smooth edges, so draw larger and shrink


class Pen:
    def __init__(self, image: Image.Image) -> None:
        self._draw = ImageDraw.Draw(image)
        self._steps = (image.width / 100, image.height / 100)

    def oval(self, fill: str, *corners: float) -> None:
        self._draw.ellipse(self._pixels(corners), fill)

    def block(self, fill: str, *corners: float, radius: float = 0) -> None:
        self._draw.rounded_rectangle(self._pixels(corners), radius * self._steps[0], fill)

    def polygon(self, fill: str, *points: float) -> None:
        self._draw.polygon(self._pixels(points), fill)

    def arc(self, fill: str, *corners: float, start: float, end: float) -> None:
        self._draw.arc(self._pixels(corners), start, end, fill, round(3 * self._steps[0]))

    def _pixels(self, points: tuple[float, ...]) -> list[float]:
        return [round(value * self._steps[index % 2]) for index, value in enumerate(points)]


def mix(paint: str, other: str, share: float) -> str:
    channels = zip(ImageColor.getrgb(paint), ImageColor.getrgb(other), strict=True)
    return "#" + "".join(f"{round(a + (b - a) * share):02x}" for a, b in channels)


@cache
def sprite(name: str, paint: str, size: tuple[int, int]) -> Image.Image:
    image = Image.new("RGBA", (size[0] * OVERSAMPLING, size[1] * OVERSAMPLING))
    DRAWINGS[name](Pen(image), paint, mix(paint, "black", 0.25), mix(paint, "white", 0.4))
    # Light falls from the left.
    light = Image.linear_gradient("L").rotate(90).resize(size).point(lambda x: 255 - x * x // 1700)
    return ImageChops.multiply(image.reduce(OVERSAMPLING), light.convert("RGBA"))


def _cup(pen: Pen, paint: str, dark: str, light: str) -> None:
    pen.oval(paint, 56, 20, 100, 80)
    pen.oval(CLEAR, 65, 32, 91, 68)
    pen.block(paint, 0, 9, 74, 60)
    pen.block(paint, 0, 30, 74, 100, radius=18)
    pen.oval(light, 0, 0, 74, 18)
    pen.oval(dark, 4, 3, 70, 15)
    pen.block(light, 9, 28, 14, 76, radius=2)


def _ball(pen: Pen, paint: str, dark: str, light: str) -> None:
    pen.oval(paint, 0, 0, 100, 100)
    pen.arc(dark, -62, 0, 36, 100, start=-50, end=50)
    pen.arc(dark, 64, 0, 162, 100, start=130, end=230)
    pen.oval(light, 36, 10, 52, 21)


def _bottle(pen: Pen, paint: str, dark: str, light: str) -> None:
    pen.block(paint, 32, 4, 68, 40)
    pen.oval(paint, 0, 28, 100, 62)
    pen.block(paint, 0, 42, 100, 100, radius=14)
    pen.block(dark, 27, 0, 73, 8, radius=6)
    pen.block(dark, 0, 60, 100, 82)
    pen.block(light, 24, 67, 76, 75, radius=6)
    pen.block(light, 14, 41, 23, 55, radius=4)


def _book(pen: Pen, paint: str, dark: str, light: str) -> None:
    pen.block(dark, 0, 10, 100, 100, radius=6)
    pen.block("#f4ecd8", 8, 80, 100, 96, radius=3)
    pen.block(paint, 0, 0, 100, 86, radius=5)
    pen.block(dark, 0, 0, 14, 86, radius=4)
    pen.block(dark, 28, 17, 86, 42, radius=3)
    pen.block(light, 35, 23, 79, 27)
    pen.block(light, 42, 32, 72, 35)


def _hat(pen: Pen, paint: str, dark: str, light: str) -> None:
    pen.oval(paint, 0, 60, 100, 100)
    pen.oval(dark, 23, 58, 77, 82)
    pen.block(dark, 23, 48, 77, 70)
    pen.block(paint, 23, 0, 77, 56, radius=14)
    pen.block(paint, 23, 30, 77, 52)
    pen.oval(paint, 23, 40, 77, 63)
    pen.block(light, 30, 16, 33, 44, radius=1)


def _glass(pen: Pen, paint: str, dark: str, light: str) -> None:
    pen.oval(paint, 12, 89, 88, 100)
    pen.block(paint, 43, 55, 57, 94)
    pen.oval(paint, 0, 8, 100, 64)
    pen.polygon(paint, 8, 5, 92, 5, 100, 34, 0, 34)
    pen.oval(light, 8, 0, 92, 11)
    pen.oval(dark, 14, 2, 86, 9)
    pen.block(light, 16, 18, 23, 42, radius=3)


DRAWINGS = {
    "cup": _cup,
    "ball": _ball,
    "bottle": _bottle,
    "book": _book,
    "hat": _hat,
    "glass": _glass,
}
