"""python -m benchmarks NAME [--json]. The methods are described in docs/benchmarks.md."""

import argparse
import json
from importlib import import_module

NAMES = [
    "engine",
    "fixes",
    "grouping",
    "inflect",
    "loop",
    "model",
    "review",
    "risk",
    "tuning",
]

parser = argparse.ArgumentParser("python -m benchmarks")
benchmarks = parser.add_subparsers(dest="name", required=True)
translate = benchmarks.add_parser("translate")
translate.add_argument("--model", help="default: Opus-MT if it can be downloaded, else t5-small")
translate.add_argument("--language", choices=["de", "it"], help="default: from the model's name")
translate.add_argument("--prefix", help="default: what T5 needs, and nothing for other models")
translate.add_argument("--items", type=int, default=1500, help="at most this many")
scale = benchmarks.add_parser("scale")
scale.add_argument("--database", choices=["sqlite", "postgresql"], help="default: both")
scale.add_argument("--share", type=float, default=1, help="of GQA's size")
scale.add_argument("--every-command", action="store_true", help="other exports, edits, deleting...")
for each in [translate, scale, *map(benchmarks.add_parser, NAMES)]:
    each.add_argument("--json", action="store_true")
options = vars(parser.parse_args())
module, as_json = import_module(f"benchmarks.{options.pop('name')}"), options.pop("json")

measured = module.measure(**options)
notes = {name: value for name, value in measured.items() if isinstance(value, str)}
figures = {name: float(f"{value:.4g}") for name, value in measured.items() if name not in notes}
if as_json:
    print(json.dumps({"figures": figures} | notes))
else:
    lines = notes | {name: f"{value:g}" for name, value in figures.items()}
    print("\n".join(f"{name:44} {value}" for name, value in lines.items()))
