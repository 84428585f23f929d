"""What stands where in a demo scene: one thing on a shelf and two on a table."""

from random import Random
from typing import Any, NamedTuple

from annotation.demo.words import COLOURS, LEFT, NOUNS, RIGHT, SHELF, TABLE, Colour, Noun, Phrase

WIDTH, HEIGHT = 640, 480
SHELF_TOP, TABLE_TOP = 180, 350
WALLS = ("#e6d9c3", "#cfdcd0", "#cdd9e3", "#e5d2cc")
SIZES = (120, 132, 144)
# Width and height as shares of a thing's size.
PROPORTIONS = {
    "cup": (0.9, 0.7),
    "ball": (0.85, 0.85),
    "bottle": (0.4, 1.1),
    "book": (0.75, 1.0),
    "hat": (1.15, 0.62),
    "glass": (0.52, 0.95),
}


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def size(self) -> tuple[int, int]:
        return self.right - self.left, self.bottom - self.top


class Thing(NamedTuple):
    id: str
    noun: Noun
    box: Box
    colour: Colour

    @property
    def side(self) -> Phrase:
        return LEFT if self.box.left + self.box.right < WIDTH else RIGHT


class Furniture(NamedTuple):
    id: str
    noun: Noun
    box: Box


class Scene(NamedTuple):
    image_id: str
    wall: str
    shelf: Furniture
    table: Furniture
    on_shelf: Thing
    on_table: tuple[Thing, Thing]

    @property
    def things(self) -> tuple[Thing, ...]:
        return self.on_shelf, *self.on_table

    @property
    def objects(self) -> tuple[Thing | Furniture, ...]:
        return *self.things, self.shelf, self.table

    def support(self, thing: Thing) -> Furniture:
        return self.shelf if thing == self.on_shelf else self.table


def random_scene(number: int, random: Random) -> Scene:
    """Nouns and colours never repeat in a scene, so either one names a single thing."""
    shelf_middle = random.choice((170, 470))
    places = ((shelf_middle, SHELF_TOP), (170, TABLE_TOP + 50), (470, TABLE_TOP + 50))
    chosen = zip(random.sample(NOUNS, 3), random.sample(COLOURS, 3), places, strict=True)
    high, left, right = (
        Thing(f"{number}{index}", noun, _stand(noun, *place, random), colour)
        for index, (noun, colour, place) in enumerate(chosen)
    )
    plank = Box(shelf_middle - 130, SHELF_TOP, shelf_middle + 130, SHELF_TOP + 14)
    shelf = Furniture(f"{number}3", SHELF, plank)
    table = Furniture(f"{number}4", TABLE, Box(0, TABLE_TOP, WIDTH, HEIGHT))
    return Scene(f"demo{number:04}", random.choice(WALLS), shelf, table, high, (left, right))


def scene_graph(scene: Scene) -> dict[str, Any]:
    """The scene in GQA's format."""
    objects = {
        each.id: {
            "name": each.noun.english,
            "x": each.box.left,
            "y": each.box.top,
            "w": each.box.size[0],
            "h": each.box.size[1],
            "attributes": [each.colour.english if isinstance(each, Thing) else "wooden"],
            "relations": _relations(scene, each) if isinstance(each, Thing) else [],
        }
        for each in scene.objects
    }
    return {"width": WIDTH, "height": HEIGHT, "objects": objects}


def _stand(noun: Noun, middle: int, bottom: int, random: Random) -> Box:
    size = random.choice(SIZES)
    width, height = (round(size * share) for share in PROPORTIONS[noun.english])
    left = middle - width // 2 + random.randint(-45, 45)
    return Box(left, bottom - height, left + width, bottom)


def _relations(scene: Scene, thing: Thing) -> list[dict[str, str]]:
    relations = [("on", scene.support(thing).id)]
    for other in scene.things:
        if other.side != thing.side:
            relations.append((f"to the {thing.side.english} of", other.id))
            if scene.support(other) == scene.support(thing):
                relations.append(("next to", other.id))
    return [{"name": name, "object": target} for name, target in relations]
