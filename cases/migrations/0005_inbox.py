import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('cases', '0004_intermediaries'),
    ]

    operations = [
        migrations.AddField(
            model_name='uploadedfile',
            name='hints',
            field=models.JSONField(blank=True, default=dict, help_text='What its sender says it is.'),
        ),
        migrations.AddField(
            model_name='uploadedfile',
            name='version',
            field=models.ForeignKey(blank=True, db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='cases.agreementversion'),
        ),
        migrations.AlterField(
            model_name='uploadedfile',
            name='result',
            field=models.CharField(blank=True, choices=[('routed', 'Routed'), ('unchanged', 'Already on file'), ('revision', 'Changed: needs accepting'), ('attached', 'Added to its case'), ('mail', "A guest's mail"), ('opened', 'A covering mail'), ('table', 'A table to import'), ('agreement', 'An agreement, for a supervisor to confirm'), ('unsorted', 'Not recognised')], max_length=20),
        ),
    ]
