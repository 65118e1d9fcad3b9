from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("imports", "0005_unknown_words")]

    operations = [
        migrations.RenameField("line", "settled_at", "chosen_at"),
        migrations.RenameField("line", "settled_by", "chosen_by"),
    ]
