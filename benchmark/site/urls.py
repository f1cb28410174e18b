"""Root URLs. The apps are named by string, because the library never imports them."""

from django.urls import include, path
from django.views.generic import RedirectView, TemplateView
from drf_spectacular.views import SpectacularAPIView

urlpatterns = [
    path("", RedirectView.as_view(url="/leaderboard/", query_string=True), name="home"),
    path("", include("accounts.urls")),
    path("", include("scenarios.urls")),
    path("", include("runs.urls")),
    path("api/v1/", include("scenarios.api.urls")),
    path("api/v1/", include("runs.api.urls")),
    path("api/v1/schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("api/v1/docs/", TemplateView.as_view(template_name="api_docs.html"), name="api-docs"),
]
