import pytest
from django.utils import timezone

from scenarios.jobs import requeue, work_on
from scenarios.models import Job
from scenarios.models.jobs import STALLED_AFTER

pytestmark = pytest.mark.django_db


def test_a_slow_job_that_was_started_again_keeps_its_result_and_is_not_done_twice():
    job = Job.objects.create(kind=Job.Kind.GENERATE, options={})

    def seem_stalled(job, _on_progress):
        job.updated_at = timezone.now() - 2 * STALLED_AFTER
        assert requeue(job)
        return "the first result"

    work_on(job.pk, seem_stalled)
    work_on(job.pk, lambda *_: "a second result")
    job.refresh_from_db()
    assert (job.state, job.result) == ("finished", "the first result")
