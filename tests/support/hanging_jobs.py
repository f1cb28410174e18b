"""A worker whose jobs do part of their real work, leave a file named after their kind, and hang."""

import time
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.utils.module_loading import import_string

HANDLERS = dict(settings.JOB_HANDLERS)


def work():
    settings.JOB_HANDLERS = dict.fromkeys(HANDLERS, f"{__name__}.hanging_job")
    call_command("worker")


def hanging_job(job, progress):
    def hang(done=1, total=None):
        while done:
            Path(f"{job.kind}.hangs").touch()
            progress(done, total)
            time.sleep(0.1)

    import_string(HANDLERS[job.kind])(job, hang)
    hang()
