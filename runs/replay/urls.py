from django.urls import path

from runs.replay import views

urlpatterns = [
    path("episodes/<int:pk>/", views.replay_page, name="episode"),
]
