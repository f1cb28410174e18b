import hashlib
import secrets
from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.hashers import make_password
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models, transaction
from django.db.models.functions import Lower
from django.utils.crypto import salted_hmac

OWNER = "owner"


class Role(models.TextChoices):
    """Each role can do all that the ones before it can."""

    VIEWER = "viewer"
    RESEARCHER = "researcher"
    ADMIN = "admin"


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username)

    def create_user(self, username: str, role: str = Role.VIEWER, password: str | None = None) -> "User":
        user = self.model(username=username, role=role)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, username: str, password: str | None = None) -> "User":
        return self.create_user(username, Role.ADMIN, password)

    def local_owner(self) -> "User":
        """The admin that stands for whoever can run commands here, and so holds the database anyway."""
        standing = {"role": Role.ADMIN, "is_active": True}
        owner, _ = self.update_or_create(
            username=OWNER, defaults=standing, create_defaults={**standing, "password": make_password(None)}
        )
        return owner

    def matching(self, search: str, role: str) -> models.QuerySet["User"]:
        people = self.filter(username__icontains=search)
        return people.filter(role=role) if role else people


class User(AbstractBaseUser):
    username = models.CharField(
        max_length=150,
        unique=True,
        validators=[UnicodeUsernameValidator()],
        error_messages={"unique": "Someone has this username already."},
    )
    role = models.CharField(max_length=20, choices=Role, default=Role.VIEWER)
    is_active = models.BooleanField(default=True)
    sign_outs = models.PositiveIntegerField(default=0, db_default=0)
    """How often all their sessions and sign-in links were ended. Each of those is signed with this count."""
    created_at = models.DateTimeField(auto_now_add=True)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        ordering = ["username"]
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="username_unique_in_any_case",
                violation_error_message="Someone has this username already.",
            )
        ]

    def get_session_auth_hash(self) -> str:
        """What a session or a sign-in link has to match. It changes with the password and with `sign_outs`."""
        of_password = super().get_session_auth_hash()
        if not self.sign_outs:
            return of_password
        return salted_hmac("accounts.sign_outs", f"{self.sign_outs}.{of_password}", algorithm="sha256").hexdigest()

    @transaction.atomic
    def set_active(self, is_active: bool) -> None:
        """Deactivate or activate the person. A change either way ends their sessions, links and tokens for good."""
        if is_active != self.is_active:
            self.is_active, self.sign_outs = is_active, self.sign_outs + 1
            self.save(update_fields=["is_active", "sign_outs"])
            self.api_tokens.all().delete()

    def has_role(self, role: Role) -> bool:
        return Role.values.index(self.role) >= Role.values.index(role)

    @property
    def is_researcher(self) -> bool:
        return self.has_role(Role.RESEARCHER)

    @property
    def is_admin(self) -> bool:
        return self.has_role(Role.ADMIN)

    @property
    def is_owner(self) -> bool:
        return self.username == OWNER


class ApiTokenManager(models.Manager["ApiToken"]):
    def issue(self, user: User, name: str) -> str:
        """Make a token and return its secret, which is not stored and cannot be shown again."""
        secret = f"rh1_{secrets.token_urlsafe(32)}"
        self.create(user=user, name=name, digest=_digest(secret), ending=secret[-4:])
        return secret

    def find(self, secret: str) -> "ApiToken | None":
        return self.select_related("user").filter(digest=_digest(secret), user__is_active=True).first()


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4)
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True)

    objects: ClassVar[ApiTokenManager] = ApiTokenManager()

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.name


class SignInAttempt(models.Model):
    """A password that was wrong, or is being checked. It is in the database so that every web process counts it."""

    username = models.CharField(max_length=150)
    address = models.CharField(max_length=100)
    made_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return f"{self.username} from {self.address}"


def _digest(secret: str) -> str:
    # A token has 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()
