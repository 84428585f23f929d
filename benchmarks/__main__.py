"""python -m benchmarks NAME [--json]. The methods are described in docs/benchmarks.md."""

import argparse
import json
from importlib import import_module

parser = argparse.ArgumentParser("python -m benchmarks")
parser.add_argument("name", choices=["loop", "lxmert", "review"])
parser.add_argument("--json", action="store_true")
arguments = parser.parse_args()

measured = import_module(f"benchmarks.{arguments.name}").measure()
figures = {name: float(f"{value:.4g}") for name, value in measured.items()}
if arguments.json:
    print(json.dumps({"figures": figures}))
else:
    print("\n".join(f"{name:32} {value:g}" for name, value in figures.items()))
