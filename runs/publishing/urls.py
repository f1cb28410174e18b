from django.urls import path

from runs.publishing import views

urlpatterns = [
    path("leaderboard/share/", views.share_page, name="share"),
    path("leaderboard/export/<slug:file_format>/", views.export_table, name="leaderboard-export"),
    path("leaderboard/bundle/", views.download_bundle, name="bundle"),
    path("leaderboard/publish/", views.publish_board, name="publish"),
    path("leaderboard/withdraw/<int:pk>/", views.withdraw, name="withdraw"),
    path("published/<slug:token>/", views.published_page, name="published"),
    path("published/<slug:token>/<slug:file_format>/", views.published_table, name="published-export"),
]
