"""Bringing data in."""

from django.urls import path

from annotation.importing.inputs import inbox_folder, inbox_names
from annotation.importing.staging import TEXT_PARTS
from annotation.measures.counts import project_stats
from annotation.models import Project, Role, SplitRole
from frontend.views.base import Context, SignedInRequest, project_page


@project_page("data", Role.ADMIN)
def data(request: SignedInRequest, project: Project) -> Context:
    language = project.language_name
    return {
        "splits": project_stats(project),
        "roles": SplitRole.choices,
        "text_parts": TEXT_PARTS,
        "inbox": inbox_names(),
        "inbox_folder": inbox_folder(),
        "parts": [
            ("source", "English questions", "JSON, JSON Lines, CSV, TSV, XLSX or Parquet"),
            ("target", f"{language} machine translations", "If you have them already"),
            ("gold", f"Validated {language}", "Text that people have checked"),
            ("images", "Photos", "A zip, or a folder in the inbox"),
            ("features", "Region features", "LXMERT's TSV file; training needs it"),
            ("object_labels", "Object names", "The detector's objects_vocab.txt, for boxes"),
            ("scene_graphs", "Scene graphs", "GQA's JSON, for boxes"),
        ],
    }


routes = [path("data/", data, name="data")]
