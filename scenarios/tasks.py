from celery import shared_task

from scenarios.jobs import work_on


@shared_task  # type: ignore[untyped-decorator]
def work_on_job(job_id: int) -> None:
    work_on(job_id)
