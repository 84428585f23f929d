from annotation.evaluation.experiments import order_evaluation
from annotation.models import Lease, Sighting
from annotation.review.leases import Request, lease_items
from tests.builders import file_of, run, save


def test_downloading_predictions_counts_as_seeing_them(project, admin, client_of):
    answers = {f"q{n}": "nero" for n in range(1, 6)}
    score = run(order_evaluation(project, "testdev", predictions=file_of(answers)))["score"]

    def download():
        return client_of(admin).get(f"/api/projects/gqa/scores/{score}/predictions/")

    lease_items(project, admin, Request())
    assert "You are reviewing" in download().data["detail"]
    assert not Sighting.objects.exists()
    Lease.objects.all().delete()
    assert len(download().json()) == 5
    assert lease_items(project, admin, Request()).item_pks == [
        project.items.get(question_id="q6").pk
    ]
    assert save(project, admin, "q1", answer="blu").verdict == "flag"
