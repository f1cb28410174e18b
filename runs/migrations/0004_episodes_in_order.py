from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("runs", "0003_episode_cost_cap")]

    operations = [
        migrations.AddIndex(
            model_name="storedepisode", index=models.Index(fields=["run", "id"], name="episodes_in_order")
        )
    ]
