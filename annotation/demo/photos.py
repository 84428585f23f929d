"""A scene as a picture."""

from functools import cache

from PIL import Image, ImageDraw, ImageFilter

from annotation.demo.scenes import HEIGHT, TABLE_TOP, WIDTH, Box, Scene
from annotation.demo.sprites import OVERSAMPLING, Pen, mix, sprite

WOOD = "#bd8f62"
WINDOW_SIZE = (170, 150)


def draw_photo(scene: Scene) -> Image.Image:
    photo = _room(scene.wall, scene.shelf.box).copy()
    for thing in scene.on_table:
        shadow = _shadow(thing.box.size[0])
        photo.paste("black", (thing.box.left - 14, thing.box.bottom - 26), shadow)
    for thing in scene.things:
        picture = sprite(thing.noun.english, thing.colour.paint, thing.box.size)
        photo.paste(picture, thing.box[:2], picture)
    return photo


@cache
def _room(wall: str, shelf: Box) -> Image.Image:
    room = Image.new("RGB", (WIDTH, HEIGHT), wall)
    room.paste(mix(wall, "black", 0.14), mask=Image.linear_gradient("L").resize(room.size))
    room.paste(_window(), (WIDTH - (shelf.left + shelf.right + WINDOW_SIZE[0]) // 2, 44))
    draw = ImageDraw.Draw(room)
    edge = mix(WOOD, "black", 0.25)
    for x in (shelf.left + 30, shelf.right - 38):
        draw.rectangle((x, shelf.bottom, x + 8, shelf.bottom + 22), edge)
    draw.rectangle(shelf, WOOD)
    draw.rectangle((shelf.left, shelf.bottom - 3, shelf.right, shelf.bottom), edge)
    draw.rectangle((0, TABLE_TOP, WIDTH, HEIGHT), WOOD)
    for gap in (0, 22, 48, 78):
        draw.line((0, TABLE_TOP + gap, WIDTH, TABLE_TOP + gap), mix(WOOD, "black", 0.09), 2)
    draw.rectangle((0, HEIGHT - 18, WIDTH, HEIGHT), edge)
    return room


def _window() -> Image.Image:
    width, height = WINDOW_SIZE
    window = Image.new("RGB", (width * OVERSAMPLING, height * OVERSAMPLING), "#bfe0f2")
    pen = Pen(window)
    pen.oval("#fdf3c4", 64, 14, 82, 34)
    pen.oval("#b5d3ab", -40, 62, 70, 150)
    pen.oval("#9cc497", 25, 70, 150, 160)
    for bar in (0, 48, 96):
        pen.block("#faf7f0", bar, 0, bar + 4, 100)
        pen.block("#faf7f0", 0, bar, 100, bar + 4)
    return window.reduce(OVERSAMPLING)


@cache
def _shadow(width: int) -> Image.Image:
    shadow = Image.new("L", (width + 44, 48))
    ImageDraw.Draw(shadow).ellipse((14, 14, width + 26, 34), 80)
    return shadow.filter(ImageFilter.GaussianBlur(5))
