import django.db.models.deletion
import django.db.models.expressions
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
            name='Letter',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='recorded')),
                ('content', models.JSONField(help_text='Its words, for the page and the mail.')),
                ('pdf', models.BinaryField()),
                ('evidence_pdf', models.BinaryField()),
                ('sha256', models.CharField(max_length=64, verbose_name='SHA-256')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Demand',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='drafted')),
                ('version', models.PositiveIntegerField(default=0, help_text='Rises with every change.')),
                ('kind', models.CharField(choices=[('demand', 'Demand'), ('escalation', 'Escalation')], default='demand', max_length=20)),
                ('stage', models.CharField(choices=[('draft', 'Draft'), ('approved', 'Approved'), ('sent', 'Sent'), ('disputed', 'Disputed'), ('part-recovered', 'Recovered in part'), ('recovered', 'Recovered'), ('withdrawn', 'Withdrawn'), ('written-off', 'Written off'), ('discarded', 'Discarded')], db_index=True, default='draft', max_length=20)),
                ('currency', models.CharField(max_length=3)),
                ('approved_on', models.DateField(blank=True, null=True)),
                ('approval_reason', models.TextField(blank=True)),
                ('rolling_total', models.BigIntegerField(default=0, help_text="The intermediary's total against the ceiling, when approved.")),
                ('sent_on', models.DateField(blank=True, db_index=True, null=True)),
                ('follow_up_on', models.DateField(blank=True, db_index=True, null=True)),
                ('approved_by', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('drafted_by', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('intermediary', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='demands', to='cases.intermediary')),
                ('property', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='cases.property')),
                ('sent_by', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('letter', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='recovery.letter')),
            ],
        ),
        migrations.CreateModel(
            name='DemandItem',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('status', models.CharField(choices=[('live', 'Outstanding'), ('recovered', 'Recovered'), ('withdrawn', 'Withdrawn'), ('written-off', 'Written off'), ('dropped', 'Taken out before sending')], db_index=True, default='live', max_length=20)),
                ('closed_on', models.DateField(blank=True, db_index=True, null=True)),
                ('amount', models.PositiveBigIntegerField(default=0)),
                ('recovered', models.PositiveBigIntegerField(default=0, help_text='Its standing recoveries.')),
                ('returned', models.PositiveBigIntegerField(default=0, help_text='The part of that which came back to the hotel.')),
                ('written_off', models.PositiveBigIntegerField(default=0)),
                ('approved_digest', models.CharField(blank=True, max_length=64)),
                ('grounds', models.TextField(blank=True, help_text='Why it could be escalated, when approved.')),
                ('passed_deadline', models.DateField(blank=True, help_text='The missed claim deadline that a supervisor passed.', null=True)),
                ('passed_reason', models.TextField(blank=True)),
                ('credited_before', models.BigIntegerField(default=0)),
                ('case', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='demand_items', to='cases.case')),
                ('demand', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='items', to='recovery.demand')),
                ('determination', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='cases.determination')),
                ('passed_by', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('source', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='cases.source')),
            ],
        ),
        migrations.CreateModel(
            name='Dispute',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='recorded')),
                ('received_on', models.DateField()),
                ('reply', models.TextField()),
                ('reference', models.CharField(blank=True, max_length=100)),
                ('conceded', models.PositiveBigIntegerField(default=0)),
                ('demand', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='disputes', to='recovery.demand')),
                ('recorded_by', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='LetterTemplate',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='recorded')),
                ('kind', models.CharField(choices=[('demand', 'Demand'), ('escalation', 'Escalation')], max_length=20)),
                ('letterhead', models.TextField(blank=True)),
                ('subject', models.CharField(max_length=200)),
                ('body', models.TextField()),
                ('author', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='NightlyReport',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='recorded')),
                ('as_of', models.DateField(unique=True)),
                ('figures', models.JSONField()),
                ('mail', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, to='cases.mail')),
            ],
            options={
                'get_latest_by': 'as_of',
            },
        ),
        migrations.CreateModel(
            name='OtherPayment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='recorded')),
                ('road', models.CharField(choices=[('chargeback', 'Chargeback'), ('elsewhere', 'Payment made elsewhere')], max_length=20)),
                ('amount', models.PositiveBigIntegerField()),
                ('currency', models.CharField(max_length=3)),
                ('paid_on', models.DateField()),
                ('note', models.TextField()),
                ('case', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='other_payments', to='cases.case')),
                ('recorded_by', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Recovery',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='recorded')),
                ('destination', models.CharField(choices=[('guest', 'The guest was credited'), ('hotel', 'Came back to the hotel; the guest is still owed')], max_length=10)),
                ('amount', models.PositiveBigIntegerField()),
                ('received_on', models.DateField(db_index=True)),
                ('reference', models.CharField(blank=True, max_length=100)),
                ('reversed_on', models.DateField(blank=True, null=True)),
                ('item', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='recoveries', to='recovery.demanditem')),
                ('recorded_by', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'verbose_name_plural': 'recoveries',
            },
        ),
        migrations.AddConstraint(
            model_name='demanditem',
            constraint=models.UniqueConstraint(condition=models.Q(('status', 'live')), fields=('case',), name='one_live_demand_per_case'),
        ),
        migrations.AddConstraint(
            model_name='demanditem',
            constraint=models.CheckConstraint(condition=models.Q(('amount__gte', django.db.models.expressions.CombinedExpression(models.F('recovered'), '+', models.F('written_off'))), ('recovered__gte', models.F('returned'))), name='settled_within_the_amount'),
        ),
        migrations.AddConstraint(
            model_name='demanditem',
            constraint=models.CheckConstraint(condition=models.Q(('passed_deadline', None), models.Q(('passed_by__isnull', False), ('passed_reason__regex', '\\S')), _connector='OR'), name='deadline_passed_by_a_person_with_a_reason'),
        ),
        migrations.AddIndex(
            model_name='demand',
            index=models.Index(fields=['intermediary', 'currency'], name='demand_sums'),
        ),
        migrations.AddConstraint(
            model_name='demand',
            constraint=models.CheckConstraint(condition=models.Q(('stage__in', ('draft', 'discarded')), models.Q(('approval_reason__regex', '\\S'), ('approved_by__isnull', False)), _connector='OR'), name='approved_by_a_person_with_a_reason'),
        ),
        migrations.AddConstraint(
            model_name='demand',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('sent_on', None), ('stage__in', ('draft', 'approved', 'discarded'))), models.Q(models.Q(('stage__in', ('draft', 'approved', 'discarded')), _negated=True), ('letter__isnull', False), ('sent_by__isnull', False), ('sent_on__isnull', False)), _connector='OR'), name='sent_by_a_person_with_a_letter'),
        ),
    ]
