import django.db.models.deletion
import django.db.models.functions.comparison
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('cases', '0002_groups'),
    ]

    operations = [
        migrations.CreateModel(
            name='Profile',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('pricing', models.CharField(blank=True, choices=[('commission', 'Commission'), ('net', 'Net rate')], max_length=20)),
                ('confirms_payments', models.BooleanField(blank=True, null=True)),
                ('files_come', models.CharField(blank=True, choices=[('daily', 'Daily'), ('weekly', 'Weekly'), ('fortnightly', 'Fortnightly'), ('monthly', 'Monthly'), ('quarterly', 'Quarterly')], help_text='How often it sends a payout report or a statement.', max_length=20)),
            ],
        ),
        migrations.AlterModelOptions(
            name='assignment',
            options={'get_latest_by': ['turn', 'pk']},
        ),
        migrations.AddField(
            model_name='assignment',
            name='turn',
            field=models.PositiveIntegerField(default=0, help_text="A case's highest is its present one. An undo can bring one back."),
        ),
        migrations.AddField(
            model_name='case',
            name='confirmation_reference',
            field=models.CharField(blank=True, max_length=100, verbose_name="hotel's confirmation"),
        ),
        migrations.AddField(
            model_name='case',
            name='due_to_property',
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='case',
            name='is_against_net',
            field=models.BooleanField(default=False, verbose_name='checked against the net rate'),
        ),
        migrations.AddField(
            model_name='case',
            name='is_watched',
            field=models.BooleanField(default=False, help_text='Nobody can confirm it, so it has no open task.', verbose_name='watching'),
        ),
        migrations.AddField(
            model_name='case',
            name='merged_into',
            field=models.ForeignKey(blank=True, db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='merged', to='cases.case'),
        ),
        migrations.AddField(
            model_name='intermediary',
            name='aliases',
            field=models.JSONField(blank=True, default=list, help_text='Other names that files use.'),
        ),
        migrations.AddField(
            model_name='property',
            name='aliases',
            field=models.JSONField(blank=True, default=list, help_text='Other names that files use.'),
        ),
        migrations.AddIndex(
            model_name='case',
            index=models.Index(condition=models.Q(('due_to_property__gt', 0)), fields=['currency'], name='case_due'),
        ),
        migrations.AddIndex(
            model_name='case',
            index=models.Index(condition=models.Q(('merged_into__isnull', False)), fields=['merged_into'], name='case_merged'),
        ),
        migrations.AddField(
            model_name='profile',
            name='intermediary',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='profiles', to='cases.intermediary'),
        ),
        migrations.AddField(
            model_name='profile',
            name='property',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='cases.property'),
        ),
        migrations.AddConstraint(
            model_name='profile',
            constraint=models.UniqueConstraint(models.F('intermediary'), django.db.models.functions.comparison.Coalesce('property', 0, output_field=models.BigIntegerField()), name='profile_unique'),
        ),
    ]
