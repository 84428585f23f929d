"""A full-size project in use: reviewing, every page, jobs meanwhile, and the other commands."""

import time
from pathlib import Path

import numpy as np

from benchmarks.scale.data import Files
from benchmarks.scale.people import Person, at_work
from benchmarks.scale.watching import Watch
from tests.translation_worker import tiny_marian

ANNOTATORS, SHIFT_SECONDS, VISITS = 20, 45, 20
PROJECT = "projects/gqa"
SEARCHES = ["the", "giraffa", "uomo+camicia+rossa", "e", "zzzz", "c%27è", "12345"]
PAGES = {
    "home": [f"{PROJECT}/"],
    "items": [
        f"{PROJECT}/items/?{query}"
        for query in ("", "page=20000", "state=silver", "state=gold", "split=valid", "answer=yes")
    ],
    "search": [f"{PROJECT}/items/?search={words}" for words in SEARCHES],
    "clusters": [f"{PROJECT}/answers/", f"api/{PROJECT}/clusters/?limit=10"],
    "statistics": [f"{PROJECT}/statistics/"],
}
OTHER_PAGES = """review decisions answers/normalise answers/collisions answers/rules team data
    translation risk fixes releases models models/features models/results jobs settings"""
OTHER_ENDPOINTS = """stats answers items quality risk risk/items fixes/recurring collisions rules
    samples agreement releases jobs"""


def use(watch: Watch, folder: Path, more: Files) -> dict[str, float]:
    """`more` holds splits to import while people work."""
    vaglio, figures = watch.vaglio, {}
    watch.command("normalize", "normalize", "gqa", "--accept-safe")
    watch.command("sample", "sample", "gqa", "--split", "train")
    watch.command("check", "check", "gqa", "--split", "testdev")
    watch.command("stats", "stats", "gqa")
    vaglio("user", "add", "root", "--role", "admin")
    token = vaglio("user", "token", "root")["token"]
    watch.follow("server", vaglio.serve("--no-workers").pid)

    def invited(username: str, role: str) -> Person:
        account = {"username": username, "role": role, "projects": ["gqa"]}
        return Person(vaglio.url, **vaglio.api(token, "users/", account))

    admin = invited("visitor", "admin")
    figures["first_page_ms"] = admin.visit_ms(f"{PROJECT}/")
    team = [invited(f"a{number}", "annotator") for number in range(ANNOTATORS)]

    whole = {"past_samples": True}
    shifts = {"sample": ({}, False), "project": (whole, False), "one_by_one": (whole, True)}
    for name, (scope, one_by_one) in shifts.items():
        with at_work(team, scope, one_by_one) as log:
            time.sleep(SHIFT_SECONDS)
        assert not log.failed
        figures[f"{name}_next_p95_ms"] = p95(log.leases_ms)
        figures[f"{name}_save_p95_ms"] = p95(log.saves_ms)

    for name, paths in PAGES.items():
        visits = ([admin.visit_ms(path) for _ in range(VISITS)] for path in paths)
        figures[f"{name}_page_p95_ms"] = max(map(p95, visits))
    others = [f"{PROJECT}/{name}/" for name in OTHER_PAGES.split()]
    others += [f"api/{PROJECT}/{name}/" for name in OTHER_ENDPOINTS.split()]
    for path in others:
        name = path.replace(f"{PROJECT}/", "").replace("/", "_")
        figures[f"{name}ms"] = float(np.median([admin.visit_ms(path) for _ in range(3)]))

    model = tiny_marian.shared_folder()
    with at_work(team, whole) as log:
        both = ("--split", "more", "--source", more["train"][0], "--target", more["train"][1])
        watch.command("import_meanwhile", "import", "gqa", *both)
        vaglio("import", "gqa", "--split", "english", "--source", more["valid"][0])
        watch.command("export_meanwhile", "export", "gqa", "--out", folder / "out")
        watch.command("translate_meanwhile", "translate", "gqa", "--model", model)
        watch.megabytes.pop("translate_meanwhile")  # it loads a model
        watch.command("backup_meanwhile", "backup", folder / "backup")
    return figures | {
        "saves_failed": log.failed,
        "saves_during_jobs": len(log.saves_ms),
        "next_during_jobs_p95_ms": p95(log.leases_ms),
        "save_during_jobs_p95_ms": p95(log.saves_ms),
    }


def other_commands(watch: Watch, folder: Path) -> None:
    watch.command("audit", "audit", "gqa")
    watch.command("quality", "quality", "gqa")
    watch.vaglio("export", "gqa", "--out", folder / "out")
    for kind in ("gqa", "csv", "xlsx", "parquet"):
        watch.command(f"export_{kind}", "export", "gqa", "--format", kind, "--out", folder / kind)
    watch.command("edits_csv", "import", "gqa", "--edits", folder / "csv" / "train.csv")
    watch.command("edits_xlsx", "import", "gqa", "--edits", folder / "xlsx" / "train.xlsx")
    watch.command("diff", "diff", "gqa", 1, 2)
    watch.command("evaluate", "evaluate", "gqa", "--split", "valid", "--baseline", "majority")
    watch.command("delete_valid", "delete", "gqa", "--split", "valid", "--confirm", "valid")


def p95(times: list[float]) -> float:
    return float(np.percentile(times, 95))
