import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('cases', '0008_iso_minor_units'),
        ('imports', '0006_chosen'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Referral',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='referred')),
                ('action', models.CharField(help_text='That of the event which it would be.', max_length=40)),
                ('summary', models.TextField()),
                ('note', models.TextField(blank=True, help_text="The author's own words.")),
                ('grounds', models.TextField(help_text='Why it takes a supervisor.')),
                ('seen', models.CharField(blank=True, help_text='The facts that it rests on.', max_length=64)),
                ('holds', models.ManyToManyField(blank=True, help_text='It would cut them.', related_name='+', to='cases.case')),
                ('took_effect', models.BooleanField(default=False, help_text='A statement does not wait.')),
                ('details', models.JSONField(blank=True, default=dict, help_text='Whatever else it takes.')),
                ('answer', models.CharField(blank=True, choices=[('agreed', 'Agreed'), ('declined', 'Declined'), ('overtaken', 'Overtaken by a later change')], max_length=10)),
                ('answered_by', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('author', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('case', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='referrals', to='cases.case')),
                ('document', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='referrals', to='cases.casedocument')),
                ('file', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='referrals', to='imports.import')),
                ('line', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='referrals', to='imports.line')),
                ('revision', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='referrals', to='cases.revision')),
                ('source', models.ForeignKey(blank=True, help_text='To be added.', null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='cases.source')),
            ],
        ),
        migrations.AddField(
            model_name='ceilingentry',
            name='listed_in',
            field=models.ForeignKey(blank=True, help_text='What a supervisor is shown of a statement is left out of the running total.', null=True, on_delete=django.db.models.deletion.PROTECT, related_name='entries', to='cases.referral'),
        ),
        migrations.AddIndex(
            model_name='referral',
            index=models.Index(condition=models.Q(('answer', '')), fields=['id'], name='referral_waiting'),
        ),
    ]
