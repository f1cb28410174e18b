from django.urls import path

from runs.failures import views

urlpatterns = [
    path("episodes/", views.episode_list, name="episodes"),
    path("episodes/<int:pk>/next-failure/", views.next_failure, name="next-failure"),
    path("episodes/<int:pk>/review/", views.review, name="review"),
    path("episodes/<int:pk>/override/", views.override, name="override"),
    path("runs/<int:pk>/failures/", views.failure_list, name="failures"),
]
