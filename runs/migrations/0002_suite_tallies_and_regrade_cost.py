import django.db.models.deletion
from django.db import migrations, models

import scenarios.models.fields


class Migration(migrations.Migration):
    dependencies = [("runs", "0001_initial"), ("scenarios", "0001_initial")]

    operations = [
        migrations.AddField(model_name="regrade", name="spent", field=models.FloatField(default=0)),
        migrations.AddField(model_name="regrade", name="unpriced_calls", field=models.PositiveIntegerField(default=0)),
        migrations.AddField(
            model_name="storedtallies", name="statuses", field=scenarios.models.fields.CompressedJSONField(null=True)
        ),
        migrations.CreateModel(
            name="SuiteTallies",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("product_version", models.CharField(max_length=50)),
                ("stored_at", models.DateTimeField(auto_now=True)),
                ("changes", scenarios.models.fields.CompressedJSONField()),
                ("body", scenarios.models.fields.CompressedJSONField()),
                (
                    "suite_version",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="scenarios.suiteversion"
                    ),
                ),
            ],
        ),
    ]
