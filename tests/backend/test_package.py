"""The wheel, in an environment that holds only what it requires without extras."""

import json
import subprocess
import sys
import sysconfig
import venv
import zipfile
from importlib.metadata import Distribution, distribution
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement

from annotation import extras
from annotation.errors import Refused
from annotation.jobs.watch import make_round
from annotation.translating.translations import order_translation
from tests.builders import answers, changed, english, file_of, italian
from tests.installation import eventually
from tests.needs import ROOT

PACKAGES = ("annotation", "backend", "frontend", "model_worker", "translation_worker")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    [built] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path_factory.mktemp("wheel")))
    return Path(built)


def required_by(package, wanted_extras, found):
    for needed in map(Requirement, package.requires or ()):
        applies = not needed.marker or any(
            needed.marker.evaluate({"extra": each}) for each in ("", *wanted_extras)
        )
        if applies and (key := (needed.name, *needed.extras)) not in found:
            found[key] = distribution(needed.name)
            required_by(found[key], needed.extras, found)
    return found.values()


@pytest.fixture
def review_only(vaglio, wheel, tmp_path):
    """The dependencies are links to this environment's, so nothing is downloaded."""
    folder = tmp_path / "venv"
    venv.create(folder, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python", "--quiet"]
    vaglio.env.pop("PYTHONPATH", None)
    subprocess.run([*pip, "install", "--no-deps", "--no-index", wheel], env=vaglio.env, check=True)
    site = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    for package in required_by(Distribution.at(next(site.glob("vaglio-*"))), (), {}):
        for top in {file.parts[0] for file in package.files} - {"..", "__pycache__"}:
            if not (site / top).exists():
                (site / top).symlink_to(package.locate_file(top))
    assert not (site / "torch").exists()
    vaglio.program = folder / "bin/vaglio"
    return vaglio


def test_the_wheel_holds_the_licence_and_every_file_of_the_packages_and_no_other(wheel):
    names = set(zipfile.ZipFile(wheel).namelist())
    files = (each for name in PACKAGES for each in (ROOT / name).rglob("*") if each.is_file())
    sources = {each.relative_to(ROOT).as_posix() for each in files if each.suffix != ".pyc"}
    assert {name for name in names if ".dist-info/" not in name} == sources
    assert any(name.endswith(".dist-info/licenses/LICENSE") for name in names)


@pytest.mark.once
def test_without_extras_it_reviews_and_exports_and_says_what_to_install(review_only, tmp_path):
    vaglio = review_only
    target = [changed(italian(1, 3)[0], answer="Bianca"), *italian(1, 4)]
    files = ("--source", file_of(english(2, 3)), "--target", file_of(target))
    vaglio("import", "gqa", "--split", "testdev", *files)
    assert vaglio("normalize", "gqa", "--accept-safe")["rules"] == 1
    vaglio.serve()
    token = vaglio("user", "token", "admin")["token"]

    def page(path):
        with urlopen(Request(vaglio.url + path, headers={"Accept-Language": "it"})) as response:
            return response.read().decode()

    assert "Accedi" in page("/accounts/login/")
    assert page("/static/vaglio/base.css") == (ROOT / "frontend/static/vaglio/base.css").read_text()
    assert len(vaglio.api(token, "projects/gqa/queue/", {})["items"]) == 2
    save = {"save_id": "0" * 32, "question_id": "q4", "question": "Che colore?", "answer": "nera"}
    vaglio.api(token, "projects/gqa/revisions/", save)
    job = vaglio.api(token, "projects/gqa/scores/", {"split": "testdev", "baseline": "majority"})
    address = f"projects/gqa/jobs/{job['id']}/"
    eventually(lambda: vaglio.api(token, address)["finished_at"])
    assert vaglio.api(token, address)["error"] == ""
    vaglio("export", "gqa", "--out", tmp_path)
    exported = json.loads((tmp_path / "testdev.json").read_bytes())
    assert answers(exported) == {"q3": "bianco", "q4": "nera"}

    for path, body in {"translations": {}, "tunings": {}, "runs": {"train": ["testdev"]}}.items():
        with pytest.raises(HTTPError, match="400") as refusal:
            vaglio.api(token, f"projects/gqa/{path}/", body)
        assert json.load(refusal.value) == {"detail": extras.advice("models")}
    for extra, *command in [
        ("models", "translate", "gqa"),
        ("models", "worker", "train"),
        ("parquet", "export", "gqa", "--format", "parquet", "--out", tmp_path / "tables"),
    ]:
        assert vaglio.command(*command).stderr == f"Error: {extras.advice(extra)}\n"
    assert "Traceback" not in vaglio.log.read_text()


def test_the_advice_names_the_packages_and_never_vaglio_itself():
    assert extras.advice("parquet").endswith(": pip install 'pyarrow>=17'")
    packages = extras.advice("models").partition("pip install")[2]
    assert ("torch" in packages, "vaglio" in packages) == (True, False)


def test_a_server_without_models_hands_jobs_to_a_worker_that_has_them(project, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(Refused, match="pip install"):
        order_translation(project)
    make_round("translate")
    assert order_translation(project).kind == "translate"
