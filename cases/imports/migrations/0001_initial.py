import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('cases', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Import',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='created')),
                ('due_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now, null=True, verbose_name='next attempt')),
                ('nudged_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('is_claimed', models.BooleanField(default=False, editable=False)),
                ('gave_up', models.BooleanField(default=False, editable=False)),
                ('error', models.TextField(blank=True)),
                ('name', models.CharField(max_length=255)),
                ('contents', models.CharField(choices=[('register', 'Refund register'), ('remittances', 'Remittances'), ('statement', 'Statement')], max_length=20)),
                ('is_reply', models.BooleanField(default=False, help_text='Our confirmation workbook, answered.')),
                ('stage', models.CharField(choices=[('reading', 'Reading'), ('preview', 'Not imported yet'), ('applying', 'Importing'), ('applied', 'Imported'), ('undoing', 'Undoing'), ('undone', 'Undone')], default='reading', max_length=10)),
                ('done', models.PositiveIntegerField(default=0)),
                ('total', models.PositiveIntegerField(default=0)),
                ('sheet', models.CharField(blank=True, max_length=255)),
                ('outline', models.JSONField(default=dict, help_text='The sheets, and the columns with samples.')),
                ('mapping', models.JSONField(default=dict, help_text='Empty until one has been suggested.')),
                ('question', models.JSONField(default=dict, help_text='What must be answered before a preview.')),
                ('obstacle', models.TextField(blank=True, help_text='Why it cannot be imported as it is.')),
                ('summary', models.JSONField(default=dict, help_text='What it would do, and then what it did.')),
                ('property_ids', models.JSONField(default=list, help_text='None at all means every property.')),
                ('covers_from', models.DateField(blank=True, null=True)),
                ('covers_to', models.DateField(blank=True, null=True)),
                ('applied_at', models.DateTimeField(blank=True, null=True, verbose_name='imported')),
                ('undone_at', models.DateTimeField(blank=True, null=True, verbose_name='undone')),
                ('undo_reason', models.TextField(blank=True)),
                ('applied_by', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('intermediary', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='cases.intermediary')),
                ('original', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='cases.original')),
                ('sender', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('undone_by', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Layout',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('contents', models.CharField(choices=[('register', 'Refund register'), ('remittances', 'Remittances'), ('statement', 'Statement')], max_length=20)),
                ('header_sha256', models.CharField(max_length=64)),
                ('mapping', models.JSONField()),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('contents', 'header_sha256'), name='layout_unique')],
            },
        ),
        migrations.CreateModel(
            name='Refusal',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('row', models.PositiveIntegerField()),
                ('column', models.TextField(blank=True)),
                ('cause', models.TextField()),
                ('reference', models.CharField(blank=True, max_length=100)),
                ('file', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='refusals', to='imports.import')),
            ],
        ),
        migrations.CreateModel(
            name='Line',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('row', models.PositiveIntegerField()),
                ('contents', models.CharField(choices=[('register', 'Refund register'), ('remittances', 'Remittances'), ('statement', 'Statement')], max_length=20)),
                ('key', models.CharField(max_length=32)),
                ('digest', models.CharField(help_text='Equal digests mean nothing changed.', max_length=32)),
                ('is_current', models.BooleanField(default=True)),
                ('says', models.CharField(choices=[('paid', 'Paid'), ('not-paid', 'Not paid'), ('reversed', 'Reversed'), ('nothing', 'A comment')], max_length=10)),
                ('case_number', models.BigIntegerField(blank=True, null=True)),
                ('booking_reference', models.CharField(blank=True, max_length=100, verbose_name='booking')),
                ('authorisation_reference', models.CharField(blank=True, max_length=100, verbose_name='authorisation')),
                ('case_reference', models.CharField(blank=True, max_length=100)),
                ('guest_name', models.CharField(blank=True, max_length=200, verbose_name='guest')),
                ('minor', models.BigIntegerField(blank=True, null=True)),
                ('currency', models.CharField(blank=True, max_length=3)),
                ('day', models.DateField(blank=True, null=True)),
                ('payment_reference', models.CharField(blank=True, help_text='A trace number or a settlement run.', max_length=100)),
                ('comment', models.TextField(blank=True)),
                ('waits_because', models.CharField(blank=True, max_length=200)),
                ('is_set_aside', models.BooleanField(default=False)),
                ('reason', models.TextField(blank=True)),
                ('case', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='lines', to='cases.case')),
                ('denial', models.ForeignKey(blank=True, db_index=False, help_text='Its word that no money has left, kept apart so that a remittance can end it.', null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='cases.source')),
                ('file', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='lines', to='imports.import')),
                ('intermediary', models.ForeignKey(blank=True, db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='cases.intermediary')),
                ('settled_by', models.ForeignKey(blank=True, db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('source', models.ForeignKey(blank=True, db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='cases.source')),
            ],
            options={
                'indexes': [models.Index(fields=['key'], name='line_key'), models.Index(condition=models.Q(('is_current', True), models.Q(('contents', 'register'), _negated=True)), fields=['booking_reference'], name='line_booking_reference'), models.Index(condition=models.Q(('is_current', True), models.Q(('contents', 'register'), _negated=True)), fields=['authorisation_reference'], name='line_authorisation_reference'), models.Index(condition=models.Q(('is_current', True), models.Q(('contents', 'register'), _negated=True)), fields=['case_number'], name='line_case_number')],
                'constraints': [models.UniqueConstraint(condition=models.Q(('is_current', True)), fields=('key',), name='one_current_line_per_row')],
            },
        ),
    ]
