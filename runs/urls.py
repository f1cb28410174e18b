from django.urls import URLPattern, URLResolver, include, path

from runs.views import agents, endpoints, launch, runs

app_name = "runs"

urlpatterns: list[URLPattern | URLResolver] = [
    path("", include("runs.authoring.urls")),
    path("", include("runs.gateway.urls")),
    path("", include("runs.exchange.urls")),
    path("", include("runs.leaderboard.urls")),
    path("", include("runs.compare.urls")),
    path("", include("runs.publishing.urls")),
    path("", include("runs.replay.urls")),
    path("", include("runs.failures.urls")),
    path("", include("runs.forks.urls")),
    path("", include("runs.regrading.urls")),
    path("runs/", runs.run_list, name="runs"),
    path("runs/new/", launch.launch_page, name="launch"),
    path("runs/<int:pk>/", runs.run_page, name="run"),
    path("runs/<int:again>/again/", launch.launch_page, name="launch-again"),
    path("runs/<int:pk>/control/<slug:action>/", runs.control_run, name="control"),
    path("agents/", agents.agent_list, name="agents"),
    path("agents/new/", agents.edit_agent, name="agent-new"),
    path("agents/<int:pk>/", agents.agent_page, name="agent"),
    path("agents/<int:pk>/edit/", agents.edit_agent, name="agent-edit"),
    path("agents/<int:pk>/test/<slug:kind>/", agents.check_agent, name="agent-check"),
    path("agents/endpoints/new/", endpoints.edit_endpoint, name="endpoint-new"),
    path("agents/endpoints/<int:pk>/", endpoints.edit_endpoint, name="endpoint"),
    path("agents/endpoints/<int:pk>/delete/", endpoints.delete_endpoint, name="endpoint-delete"),
]
