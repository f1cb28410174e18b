from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("runs", "0002_suite_tallies_and_regrade_cost")]

    operations = [migrations.AddField("storedepisode", "cost_cap", models.FloatField(blank=True, null=True))]
