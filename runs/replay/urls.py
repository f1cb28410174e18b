from django.urls import path

from runs.replay import views

urlpatterns = [
    path("episodes/<int:pk>/", views.replay_page, name="episode"),
    path("episodes/<int:pk>/step/", views.step, name="episode-step"),
    path("episodes/<int:pk>/news/", views.news, name="episode-news"),
    path("episodes/<int:pk>/steps/<int:number>/prompt/", views.prompt, name="episode-prompt"),
    path("episodes/<int:pk>/steps/<int:number>/raw/", views.raw_exchange, name="episode-raw"),
]
