from django.urls import path

from runs.leaderboard import views

urlpatterns = [
    path("leaderboard/", views.leaderboard_page, name="leaderboard"),
    path("leaderboard/pass-rates/", views.pass_rates, name="pass_rates"),
]
