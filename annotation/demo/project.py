"""The demo project, made by importing the demo's files like any others."""

import tempfile
from pathlib import Path

from annotation.administration.projects import create_project
from annotation.demo.files import write_demo
from annotation.importing.job import order_import
from annotation.jobs.running import run_here
from annotation.models import Project
from annotation.progress import Progress

NAME = "demo"
LAST_SPLIT = "train"


def ensure_demo(progress: Progress) -> None:
    """Also finishes a demo whose making was interrupted. A real project of its name is left be."""
    project = Project.objects.filter(name=NAME).first() or create_project(NAME, synthetic=True)
    if not project.synthetic or project.splits.filter(name=LAST_SPLIT).exists():
        return
    progress.log("Drawing the demo project.")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_demo(folder)
        extras = {
            "test": {
                "gold": folder / "test_gold.json",
                "images": folder / "images",
                "features": folder / "features.tsv",
                "scene_graphs": folder / "scene_graphs.json",
            }
        }
        for split in ("test", "valid", LAST_SPLIT):
            files = {"source": folder / f"{split}_en.json", "target": folder / f"{split}_it.json"}
            run_here(order_import(project, split, files | extras.get(split, {})), Progress())
