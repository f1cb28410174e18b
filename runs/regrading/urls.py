from django.urls import path

from runs.regrading import views

urlpatterns = [
    path("runs/<int:run>/regrade/", views.new_regrade, name="regrade-run"),
    path("episodes/<int:episode>/regrade/", views.new_regrade, name="regrade-episode"),
    path("runs/regrades/<int:pk>/", views.regrade_page, name="regrade"),
]
