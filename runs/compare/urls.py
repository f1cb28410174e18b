from django.urls import path

from runs.compare import views

urlpatterns = [
    path("compare/", views.compare_page, name="compare"),
    path("compare/episodes/<int:left>/<int:right>/", views.side_by_side, name="side-by-side"),
]
