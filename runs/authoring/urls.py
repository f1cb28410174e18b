from django.urls import path

from runs.authoring import views

urlpatterns = [
    path("scenarios/drafts/<uuid:pk>/prove/", views.prove_draft, name="prove-draft"),
    path("scenarios/drafts/<uuid:pk>/tries/", views.tries, name="draft-tries"),
    path("scenarios/versions/<int:pk>/prove/", views.prove_version, name="prove-version"),
    path("episodes/<int:pk>/seed/", views.seed_reference, name="seed-reference"),
]
