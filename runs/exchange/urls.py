from django.urls import path

from runs.exchange import views

urlpatterns = [
    path("scenarios/versions/<int:pk>/gaia2/", views.scenario_in_gaia2, name="scenario-in-gaia2"),
    path("scenarios/versions/<int:pk>/gaia2/file/", views.export_scenario, name="export-scenario"),
    path("suites/versions/<int:pk>/gaia2/file/", views.export_suite, name="export-suite"),
    path("runs/<int:pk>/export/<slug:kind>/", views.export_run, name="export-run"),
    path("episodes/<int:pk>/export/<slug:kind>/", views.export_episode, name="export-episode"),
    path("runs/import/", views.upload_traces, name="upload-traces"),
    path("runs/import/<int:pk>/", views.trace_import, name="trace-import"),
]
