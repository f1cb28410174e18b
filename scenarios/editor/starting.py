"""The drafts that authors start from."""

from django.utils import timezone

from accounts.models import User
from benchmark.library import world_names
from benchmark.simulation import Json
from scenarios.models import Draft, ScenarioVersion
from scenarios.models.fields import storable


def blank_draft(author: User) -> Draft:
    """It is stored by its first change."""
    world = world_names()[0]
    return Draft(document={"format": 1, "world": world, **usual_start(world)}, author=author)


def draft_of(version: ScenarioVersion, author: User) -> Draft:
    """The author's draft of the next version, started now if there is none."""
    found = Draft.objects.filter(based_on=version, author=author).first()
    return found or Draft.objects.create(
        document=version.pinned_document(), based_on=version, author=author, revision=1
    )


def usual_start(world: Json) -> dict[str, Json]:
    """When the first scenario in that world starts, or else this morning."""
    in_world = ScenarioVersion.objects.filter(world__names__name=storable(str(world)), current_of__isnull=False)
    document = in_world.order_by("pk").values_list("document", flat=True).first() or {}
    return {
        "start": document.get("start", f"{timezone.now():%Y-%m-%d}T09:00:00"),
        "time_zone": document.get("time_zone", "UTC"),
    }
