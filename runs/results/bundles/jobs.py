"""An uploaded bundle waits for a worker, because each of its episodes is graded again."""

from dataclasses import asdict

from benchmark.simulation import Json
from runs.results.bundles.importer import import_bundle
from scenarios import jobs
from scenarios.models import Job


def bundle_job(job: Job, progress: jobs.JobProgress) -> Json:
    """Import the job's one upload."""
    [upload] = jobs.uploads_of(job)
    return asdict(import_bundle(upload, job.options["suite"], job.author, progress))
