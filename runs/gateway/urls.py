from django.urls import path

from runs.gateway import views

urlpatterns = [
    path("connect/", views.connect, name="connect"),
    path("connect/<int:pk>/revoke/", views.revoke_url, name="connect-revoke"),
]
