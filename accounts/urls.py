from django.urls import path

from accounts.views import health, people, sign_in, tokens

urlpatterns = [
    path("health/", health.health, name="health"),
    path("signin/", sign_in.sign_in, name="sign-in"),
    path("signin/<str:token>/", sign_in.sign_in_by_link, name="sign-in-link"),
    path("signout/", sign_in.sign_out, name="sign-out"),
    path("account/password/", sign_in.password, name="password"),
    path("account/tokens/", tokens.tokens, name="tokens"),
    path("account/tokens/<int:pk>/revoke/", tokens.revoke_token, name="token-revoke"),
    path("people/", people.people, name="people"),
    path("people/invitation/", people.invitation, name="invitation"),
    path("people/<int:pk>/role/", people.change_role, name="person-role"),
    path("people/<int:pk>/link/", people.new_link, name="person-link"),
    path("people/<int:pk>/activate/", people.set_active, {"active": True}, name="person-activate"),
    path("people/<int:pk>/deactivate/", people.set_active, {"active": False}, name="person-deactivate"),
]
