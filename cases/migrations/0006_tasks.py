from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("cases", "0005_inbox")]

    operations = [
        migrations.AlterModelTable("assignment", "cases_assignment"),
        migrations.RemoveConstraint("assignment", "one_open_row_per_case"),
        migrations.RenameModel("Assignment", "Task"),
        migrations.AlterField(
            "task", "case", models.ForeignKey("cases.case", models.PROTECT, related_name="tasks")
        ),
        migrations.AddConstraint(
            "task",
            models.UniqueConstraint(
                fields=["case"], condition=models.Q(closed_at=None), name="one_open_task_per_case"
            ),
        ),
    ]
