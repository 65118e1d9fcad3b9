import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('cases', '0005_inbox'),
        ('imports', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Rebuild',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='created')),
                ('due_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now, null=True, verbose_name='next attempt')),
                ('nudged_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('is_claimed', models.BooleanField(default=False, editable=False)),
                ('gave_up', models.BooleanField(default=False, editable=False)),
                ('error', models.TextField(blank=True)),
                ('line_ids', models.JSONField(default=list)),
                ('case_ids', models.JSONField(default=list)),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Reference',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=100)),
                ('is_own', models.BooleanField(default=True, help_text='Or else only quoted in a text.')),
                ('is_rounded', models.BooleanField(default=False, help_text='A spreadsheet cut off its digits.')),
            ],
        ),
        migrations.RemoveConstraint(
            model_name='layout',
            name='layout_unique',
        ),
        migrations.RemoveConstraint(
            model_name='line',
            name='one_current_line_per_row',
        ),
        migrations.RemoveIndex(
            model_name='line',
            name='line_key',
        ),
        migrations.RemoveIndex(
            model_name='line',
            name='line_booking_reference',
        ),
        migrations.RemoveIndex(
            model_name='line',
            name='line_authorisation_reference',
        ),
        migrations.RemoveIndex(
            model_name='line',
            name='line_case_number',
        ),
        migrations.AddField(
            model_name='import',
            name='layout',
            field=models.CharField(blank=True, help_text="Equal for one system's files.", max_length=200),
        ),
        migrations.AddField(
            model_name='import',
            name='questions',
            field=models.JSONField(default=list, help_text='What only a person can know.'),
        ),
        migrations.AddField(
            model_name='import',
            name='rate_way',
            field=models.CharField(blank=True, choices=[('multiply', 'Multiply'), ('divide', 'Divide')], max_length=10),
        ),
        migrations.AddField(
            model_name='import',
            name='received_at',
            field=models.DateTimeField(default=django.utils.timezone.now, help_text="A later file's row replaces an earlier's.", verbose_name='first received'),
        ),
        migrations.AddField(
            model_name='import',
            name='route',
            field=models.CharField(choices=[('transfer', 'Transfer'), ('bank', 'Bank'), ('set-off', 'Set off'), ('card', 'Card')], default='transfer', max_length=10),
        ),
        migrations.AddField(
            model_name='import',
            name='upload',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='imports', to='cases.upload'),
        ),
        migrations.AddField(
            model_name='layout',
            name='file',
            field=models.OneToOneField(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='imports.import'),
        ),
        migrations.AddField(
            model_name='layout',
            name='header',
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name='line',
            name='choice',
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name='line',
            name='converted',
            field=models.JSONField(blank=True, help_text='The amount in another currency.', null=True),
        ),
        migrations.AddField(
            model_name='line',
            name='fate',
            field=models.CharField(choices=[('new', 'New'), ('changed', 'Changed'), ('unchanged', 'Unchanged'), ('replaced', 'Replaced'), ('waiting', 'Waiting'), ('unexplained', 'Unexplained'), ('due', 'Due'), ('set-aside', 'Set aside'), ('other', 'Other')], default='new', max_length=12),
        ),
        migrations.AddField(
            model_name='line',
            name='hotel',
            field=models.ForeignKey(blank=True, db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='cases.property'),
        ),
        migrations.AddField(
            model_name='line',
            name='payee',
            field=models.CharField(blank=True, help_text='A name in any spelling.', max_length=200),
        ),
        migrations.AddField(
            model_name='line',
            name='rate',
            field=models.CharField(blank=True, max_length=30),
        ),
        migrations.AddField(
            model_name='line',
            name='settled_at',
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name='line',
            name='shared_with',
            field=models.ManyToManyField(blank=True, related_name='shared_lines', to='cases.case'),
        ),
        migrations.AddField(
            model_name='line',
            name='stands',
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name='line',
            name='stated',
            field=models.JSONField(default=dict, help_text='Values by kind of fact.'),
        ),
        migrations.AddField(
            model_name='line',
            name='text',
            field=models.TextField(blank=True, help_text='Searched for references.'),
        ),
        migrations.AlterField(
            model_name='import',
            name='contents',
            field=models.CharField(blank=True, choices=[('register', 'Refund register'), ('bookings', 'List of bookings'), ('remittances', 'Remittances'), ('statement', 'Statement')], max_length=20),
        ),
        migrations.AlterField(
            model_name='import',
            name='mapping',
            field=models.JSONField(default=dict),
        ),
        migrations.AlterField(
            model_name='import',
            name='outline',
            field=models.JSONField(default=dict, help_text='The columns, with samples.'),
        ),
        migrations.AlterField(
            model_name='layout',
            name='contents',
            field=models.CharField(choices=[('register', 'Refund register'), ('bookings', 'List of bookings'), ('remittances', 'Remittances'), ('statement', 'Statement')], max_length=20),
        ),
        migrations.AlterField(
            model_name='line',
            name='contents',
            field=models.CharField(choices=[('register', 'Refund register'), ('bookings', 'List of bookings'), ('remittances', 'Remittances'), ('statement', 'Statement')], max_length=20),
        ),
        migrations.AlterField(
            model_name='line',
            name='says',
            field=models.CharField(choices=[('paid', 'Paid'), ('not-paid', 'Not paid'), ('reversed', 'Reversed'), ('nothing', 'Nothing'), ('incoming', 'Incoming'), ('commission', 'Commission'), ('not-money', 'Not money')], max_length=10),
        ),
        migrations.AddIndex(
            model_name='line',
            index=models.Index(condition=models.Q(('case', None), ('stands', True)), fields=['fate'], name='line_unplaced'),
        ),
        migrations.AddField(
            model_name='reference',
            name='case',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='cases.case'),
        ),
        migrations.AddField(
            model_name='reference',
            name='line',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='imports.line'),
        ),
        migrations.AddIndex(
            model_name='reference',
            index=models.Index(fields=['key'], name='reference_key'),
        ),
        migrations.AddIndex(
            model_name='reference',
            index=models.Index(condition=models.Q(('is_rounded', True)), fields=['key'], name='reference_rounded'),
        ),
        migrations.AddIndex(
            model_name='reference',
            index=models.Index(condition=models.Q(('case__isnull', False)), fields=['case'], name='reference_case'),
        ),
    ]
