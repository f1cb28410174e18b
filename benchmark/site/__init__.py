"""The Django project: settings, root URLs, the ASGI and Celery apps, and the processes that run them."""

# Imported for its effect: every shared_task must find this app, and not Celery's default broker.
from benchmark.site import celery as celery
