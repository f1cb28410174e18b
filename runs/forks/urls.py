from django.urls import path

from runs.forks import views

urlpatterns = [
    path("episodes/<int:pk>/fork/", views.fork_page, name="fork"),
    path("episodes/<int:pk>/forks/", views.fork_list, name="forks"),
    path("episodes/<int:pk>/move/", views.move_page, name="move"),
]
