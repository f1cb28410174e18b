from django.urls import path

from scenarios.editor.views import demonstrating, editing, proof, records

urlpatterns = [
    path("new/", editing.new, name="scenario-new"),
    path("<int:pk>/v<int:number>/edit/", editing.next_version, name="scenario-edit"),
    path("drafts/", editing.drafts, name="drafts"),
    path("drafts/<uuid:pk>/", editing.edit, name="draft"),
    path("drafts/<uuid:pk>/records/", records.records, name="draft-world"),
    path("drafts/<uuid:pk>/record/", records.record, name="draft-record"),
    path("drafts/<uuid:pk>/demonstrate/", demonstrating.demonstrate, name="draft-demonstration"),
    path("drafts/<uuid:pk>/prompt/", editing.prompt, name="draft-prompt"),
    path("drafts/<uuid:pk>/yaml/", editing.yaml, name="draft-yaml"),
    path("drafts/<uuid:pk>/proof/", proof.proof, name="draft-proof"),
    path("drafts/<uuid:pk>/discard/", editing.discard, name="draft-discard"),
]
