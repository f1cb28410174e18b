from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps


def fill_in(apps: StateApps, _editor: BaseDatabaseSchemaEditor) -> None:
    versions = apps.get_model("scenarios", "ScenarioVersion").objects
    for pk in list(versions.filter(scenario__current__isnull=False).values_list("pk", flat=True)):
        world = versions.values_list("document", flat=True).get(pk=pk).get("world")
        if isinstance(world, str):
            versions.filter(pk=pk).update(world_name=world.partition("@")[0].replace("\x00", "\ufffd"))
    # A waiver used to hide a proof that had failed.
    versions.filter(proof_state="waived", proof__isnull=False).update(proof_state="failed")


class Migration(migrations.Migration):
    dependencies = [
        ("scenarios", "0004_evidence_digest"),
    ]

    operations = [
        migrations.AddField(
            model_name="draft",
            name="closed",
            field=models.CharField(
                blank=True,
                choices=[("published", "Published"), ("discarded", "Discarded")],
                db_default="",
                default="",
                max_length=20,
            ),
        ),
        migrations.AddField(
            model_name="scenarioversion",
            name="world_name",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.RunPython(fill_in, migrations.RunPython.noop),
    ]
