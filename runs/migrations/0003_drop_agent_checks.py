from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("runs", "0002_background_work_as_jobs"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="regrade",
            name="fault",
        ),
        migrations.RemoveField(
            model_name="regrade",
            name="updated_at",
        ),
        migrations.DeleteModel(
            name="AgentCheck",
        ),
    ]
