import cases.models.parties
import django.contrib.auth.models
import django.db.models.deletion
import django.db.models.functions.comparison
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('auth', '0012_alter_user_first_name_max_length'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Agreement',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('reference', models.CharField(max_length=100)),
            ],
            options={
                'ordering': ['reference'],
            },
        ),
        migrations.CreateModel(
            name='Mail',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='created')),
                ('due_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now, null=True, verbose_name='next attempt')),
                ('nudged_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('error', models.TextField(blank=True)),
                ('recipients', models.JSONField(default=list)),
                ('subject', models.CharField(max_length=300)),
                ('text', models.TextField()),
                ('html', models.TextField(blank=True)),
                ('attachment_name', models.CharField(blank=True, max_length=100)),
                ('attachment', models.BinaryField(default=b'')),
                ('sent_at', models.DateTimeField(blank=True, null=True, verbose_name='sent')),
            ],
            options={
                'verbose_name_plural': 'mail',
            },
        ),
        migrations.CreateModel(
            name='ModelUsage',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('day', models.DateField(unique=True)),
                ('calls', models.PositiveIntegerField(default=0)),
                ('tokens', models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name='Original',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='recorded')),
                ('sha256', models.CharField(max_length=64, unique=True, verbose_name='SHA-256')),
                ('name', models.CharField(max_length=255)),
                ('content', models.BinaryField()),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='PolicyVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='recorded')),
                ('text', models.TextField()),
                ('sha256', models.CharField(max_length=64, verbose_name='SHA-256')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Desk',
            fields=[
            ],
            options={
                'proxy': True,
                'indexes': [],
                'constraints': [],
            },
            bases=('auth.group',),
            managers=[
                ('objects', django.contrib.auth.models.GroupManager()),
            ],
        ),
        migrations.CreateModel(
            name='Case',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='filed')),
                ('withdrawn_at', models.DateTimeField(blank=True, editable=False, null=True, verbose_name='withdrawn')),
                ('version', models.PositiveIntegerField(default=0, help_text='Rises with every change.')),
                ('reference', models.CharField(blank=True, db_index=True, max_length=100)),
                ('period', models.CharField(blank=True, max_length=100)),
                ('guest_name', models.CharField(blank=True, max_length=200, verbose_name='guest')),
                ('booking_reference', models.CharField(blank=True, db_index=True, max_length=100, verbose_name='booking')),
                ('authorisation_reference', models.CharField(blank=True, db_index=True, max_length=100, verbose_name='authorisation')),
                ('authorised_on', models.DateField(blank=True, null=True)),
                ('remitted_on', models.DateField(blank=True, null=True)),
                ('settlement_reference', models.CharField(blank=True, max_length=100, verbose_name='settlement')),
                ('remittance_key', models.CharField(blank=True, help_text='Tells the remittances of one authorisation apart.', max_length=100)),
                ('occurrence', models.PositiveSmallIntegerField(default=0, help_text='Tells apart remittances that a spreadsheet lists for the same day.')),
                ('search_text', models.TextField(blank=True, help_text='References and names, folded.')),
                ('state', models.CharField(choices=[('duplicate-refund-claim', 'Duplicate refund'), ('not-remitted-upstream', 'Not remitted'), ('commission-retained-per-terms', 'Commission kept, as agreed'), ('passed-through-in-full', 'Paid in full'), ('short-passed-unexplained', 'Paid short'), ('over-passed-to-guest', 'Overpaid'), ('unconfirmed-within-terms', 'Unconfirmed, still in time'), ('unconfirmed-past-terms', 'Unconfirmed, overdue'), ('needs-agency-confirmation', 'Undetermined')], db_index=True, max_length=40)),
                ('face_reading', models.CharField(choices=[('duplicate-refund-claim', 'Duplicate refund'), ('not-remitted-upstream', 'Not remitted'), ('commission-retained-per-terms', 'Commission kept, as agreed'), ('passed-through-in-full', 'Paid in full'), ('short-passed-unexplained', 'Paid short'), ('over-passed-to-guest', 'Overpaid'), ('unconfirmed-within-terms', 'Unconfirmed, still in time'), ('unconfirmed-past-terms', 'Unconfirmed, overdue'), ('needs-agency-confirmation', 'Undetermined')], max_length=40, verbose_name='screen reading')),
                ('requires_human', models.BooleanField(default=False, verbose_name='reading needs a check')),
                ('flags', models.JSONField(blank=True, default=list)),
                ('has_promise', models.BooleanField(default=False, verbose_name='date promised to guest')),
                ('demand_status', models.CharField(choices=[('none', 'None'), ('tracked', 'Tracked'), ('silent', 'Silent')], default='none', max_length=10, verbose_name='demand')),
                ('demand_seen_on', models.DateField(blank=True, null=True)),
                ('once_silent', models.BooleanField(default=False, verbose_name='demand was once silent')),
                ('wrongfully_demanded', models.BooleanField(default=False)),
                ('currency', models.CharField(blank=True, max_length=3)),
                ('authorised', models.BigIntegerField(blank=True, null=True)),
                ('owed', models.BigIntegerField(blank=True, null=True)),
                ('credited', models.BigIntegerField(blank=True, null=True)),
                ('shortfall', models.BigIntegerField(default=0)),
                ('claimable', models.BigIntegerField(blank=True, null=True)),
                ('screen_shortfall', models.BigIntegerField(default=0)),
                ('figure', models.CharField(blank=True, choices=[('claimable-in-time', 'Claimable in time'), ('forfeited', 'Forfeited'), ('deadline-unknown', 'Deadline unknown'), ('undetermined', 'Undetermined'), ('not-claimed', 'Not claimed')], max_length=20, verbose_name='RD-1 figure')),
                ('figure_amount', models.BigIntegerField(default=0)),
                ('opens_on', models.DateField(blank=True, null=True, verbose_name='reached the register')),
                ('demand_on', models.DateField(blank=True, null=True, verbose_name='demand due')),
                ('claim_deadline', models.DateField(blank=True, db_index=True, null=True)),
                ('changes_on', models.DateField(blank=True, db_index=True, help_text='The day to decide it again.', null=True)),
                ('agreement', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, to='cases.agreement')),
                ('repeats', models.ForeignKey(blank=True, help_text='The earlier remittance of this authorisation, if the register holds one.', null=True, on_delete=django.db.models.deletion.PROTECT, related_name='repeated_by', to='cases.case')),
            ],
        ),
        migrations.CreateModel(
            name='Alert',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('flag', models.CharField(choices=[('safety', 'Safety'), ('hardship', 'Hardship'), ('legal', 'Legal')], max_length=20)),
                ('quote', models.TextField(blank=True)),
                ('raised_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='raised')),
                ('acknowledged_at', models.DateTimeField(blank=True, db_index=True, null=True, verbose_name='acknowledged')),
                ('acknowledged_by', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('case', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='alerts', to='cases.case')),
            ],
            options={
                'verbose_name': 'urgent flag',
            },
        ),
        migrations.CreateModel(
            name='SilentDemand',
            fields=[
            ],
            options={
                'proxy': True,
                'indexes': [],
                'constraints': [],
            },
            bases=('cases.case',),
        ),
        migrations.CreateModel(
            name='Determination',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='recorded')),
                ('as_of', models.DateField()),
                ('ladder_version', models.PositiveSmallIntegerField()),
                ('facts_json', models.JSONField(verbose_name='facts')),
                ('decision_json', models.JSONField(verbose_name='decision')),
                ('digest', models.CharField(help_text='Equal digests mean nothing changed.', max_length=64)),
                ('case', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='determinations', to='cases.case')),
                ('policy', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to='cases.policyversion')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.AddField(
            model_name='case',
            name='determination',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='cases.determination'),
        ),
        migrations.CreateModel(
            name='Event',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='recorded')),
                ('action', models.CharField(db_index=True, help_text='A code: subject.verb', max_length=40)),
                ('summary', models.TextField()),
                ('note', models.TextField(blank=True, help_text="The person's own words.")),
                ('details', models.JSONField(blank=True, default=dict)),
                ('actor', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('case', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='events', to='cases.case')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Intermediary',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('code', models.CharField(blank=True, max_length=100)),
                ('email', models.EmailField(blank=True, help_text='Where questions about refunds go.', max_length=254)),
            ],
            options={
                'verbose_name_plural': 'intermediaries',
                'ordering': ['name'],
                'abstract': False,
                'constraints': [models.UniqueConstraint(django.db.models.functions.text.Lower('code'), condition=models.Q(('code', ''), _negated=True), name='intermediary_code_unique', violation_error_message='That code is already in use.'), models.UniqueConstraint(django.db.models.functions.text.Lower('name'), condition=models.Q(('code', '')), name='intermediary_name_unique', violation_error_message='That name is already in use. Give this one a code.')],
            },
        ),
        migrations.CreateModel(
            name='CeilingAccount',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('currency', models.CharField(max_length=3)),
                ('intermediary', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='cases.intermediary')),
            ],
        ),
        migrations.AddField(
            model_name='case',
            name='intermediary',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, to='cases.intermediary'),
        ),
        migrations.AddField(
            model_name='agreement',
            name='intermediary',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='agreements', to='cases.intermediary'),
        ),
        migrations.CreateModel(
            name='ModelCall',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='created')),
                ('due_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now, null=True, verbose_name='next attempt')),
                ('nudged_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('error', models.TextField(blank=True)),
                ('text', models.TextField()),
                ('text_sha256', models.CharField(max_length=64)),
                ('request_version', models.CharField(max_length=64)),
                ('model', models.CharField(blank=True, max_length=200)),
                ('replied_at', models.DateTimeField(blank=True, null=True)),
                ('raw_reply', models.TextField(blank=True)),
                ('content', models.TextField(blank=True, help_text="The reply's facts, if it was usable.")),
                ('prompt_tokens', models.PositiveIntegerField(default=0)),
                ('cached_tokens', models.PositiveIntegerField(default=0)),
                ('completion_tokens', models.PositiveIntegerField(default=0)),
                ('latency_ms', models.PositiveIntegerField(default=0, verbose_name='latency (ms)')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('text_sha256', 'request_version'), name='one_call_per_text')],
            },
        ),
        migrations.CreateModel(
            name='Property',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('code', models.CharField(blank=True, max_length=100)),
                ('country', models.CharField(blank=True, help_text='Such as IE or GB-SCT. Its public holidays do not count as working days.', max_length=10, validators=[cases.models.parties.validate_country])),
                ('staff', models.ManyToManyField(blank=True, help_text='They see the cases of their own properties only. Everyone else sees all.', related_name='properties', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'verbose_name_plural': 'properties',
                'ordering': ['name'],
                'abstract': False,
            },
        ),
        migrations.AddField(
            model_name='case',
            name='property',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, to='cases.property'),
        ),
        migrations.CreateModel(
            name='Reading',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='recorded')),
                ('text', models.TextField()),
                ('text_sha256', models.CharField(db_index=True, max_length=64)),
                ('facts', models.JSONField()),
                ('call', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, to='cases.modelcall')),
                ('original', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='readings', to='cases.original')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Revision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('status', models.CharField(choices=[('waiting', 'Waiting'), ('accepted', 'Accepted'), ('declined', 'Declined')], db_index=True, default='waiting', max_length=10)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('case', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='revisions', to='cases.case')),
                ('reading', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, to='cases.reading')),
            ],
        ),
        migrations.CreateModel(
            name='Source',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('type', models.CharField(choices=[('case-file', 'Case File'), ('document', 'Document'), ('register-row', 'Register Row'), ('remittance-row', 'Remittance Row'), ('statement-line', 'Statement Line'), ('other-case', 'Other Case'), ('demand', 'Demand'), ('correction', 'Correction')], max_length=20)),
                ('label', models.CharField(help_text='Shown beside each of its facts.', max_length=300)),
                ('facts', models.JSONField(default=dict)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('retracted_at', models.DateTimeField(blank=True, null=True)),
                ('overrules', models.JSONField(blank=True, default=dict)),
                ('confirms', models.JSONField(blank=True, default=dict)),
                ('reason', models.TextField(blank=True)),
                ('author', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('case', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='sources', to='cases.case')),
                ('reading', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, to='cases.reading')),
            ],
        ),
        migrations.CreateModel(
            name='Upload',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('sender', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='UploadedFile',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='created')),
                ('due_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now, null=True, verbose_name='next attempt')),
                ('nudged_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('error', models.TextField(blank=True)),
                ('name', models.CharField(max_length=255)),
                ('result', models.CharField(blank=True, choices=[('routed', 'Routed'), ('unchanged', 'Already on file'), ('revision', 'Changed: needs accepting')], max_length=20)),
                ('case', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='cases.case')),
                ('original', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, to='cases.original')),
                ('upload', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='files', to='cases.upload')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Assignment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('queue', models.CharField(choices=[('agency-recovery', 'Agency recovery'), ('refund-clerk', 'Refund clerk'), ('treasury-desk', 'Treasury desk'), ('guest-relations', 'Guest relations'), ('review', 'Review list')], max_length=20)),
                ('state', models.CharField(choices=[('duplicate-refund-claim', 'Duplicate refund'), ('not-remitted-upstream', 'Not remitted'), ('commission-retained-per-terms', 'Commission kept, as agreed'), ('passed-through-in-full', 'Paid in full'), ('short-passed-unexplained', 'Paid short'), ('over-passed-to-guest', 'Overpaid'), ('unconfirmed-within-terms', 'Unconfirmed, still in time'), ('unconfirmed-past-terms', 'Unconfirmed, overdue'), ('needs-agency-confirmation', 'Undetermined')], max_length=40)),
                ('opened_at', models.DateTimeField(verbose_name='opened')),
                ('first_touched_at', models.DateTimeField(blank=True, null=True)),
                ('due_on', models.DateField(verbose_name='due')),
                ('closed_at', models.DateTimeField(blank=True, null=True, verbose_name='closed')),
                ('outcome', models.CharField(blank=True, choices=[('checked', 'Checked, nothing to do'), ('guest-informed', 'Explained to the guest'), ('asked', 'Asked the intermediary'), ('claimed', 'Claimed from the intermediary'), ('passed-to-finance', 'Passed to finance'), ('other', 'Something else (say what)')], max_length=20)),
                ('is_urgent', models.BooleanField(default=False, verbose_name='urgent')),
                ('deadline', models.DateField(help_text='The claim deadline where it matters, else the due date.')),
                ('deadline_is_claim', models.BooleanField(default=False)),
                ('has_lapsed', models.BooleanField(default=False, verbose_name='claim lapsed')),
                ('finished_by', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('owner', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('case', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='assignments', to='cases.case')),
            ],
            options={
                'indexes': [models.Index(condition=models.Q(('closed_at', None)), fields=['queue', '-is_urgent', 'has_lapsed', 'deadline', 'id'], name='queue_order')],
                'constraints': [models.UniqueConstraint(condition=models.Q(('closed_at', None)), fields=('case',), name='one_open_row_per_case'), models.CheckConstraint(condition=models.Q(models.Q(('finished_by', None), ('outcome', '')), models.Q(models.Q(('outcome', ''), _negated=True), ('closed_at__isnull', False), ('finished_by__isnull', False)), _connector='OR'), name='finished_by_a_person')],
            },
        ),
        migrations.CreateModel(
            name='CeilingEntry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='recorded')),
                ('type', models.CharField(choices=[('demand', 'Demand'), ('write-off', 'Write Off'), ('correction', 'Correction')], max_length=20)),
                ('amount', models.PositiveBigIntegerField()),
                ('day', models.DateField()),
                ('account', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='entries', to='cases.ceilingaccount')),
                ('actor', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('case', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='cases.case')),
            ],
            options={
                'indexes': [models.Index(fields=['account', 'day'], name='ceiling_period')],
            },
        ),
        migrations.AddConstraint(
            model_name='ceilingaccount',
            constraint=models.UniqueConstraint(django.db.models.functions.comparison.Coalesce('intermediary', 0, output_field=models.BigIntegerField()), models.F('currency'), name='ceiling_account_unique'),
        ),
        migrations.AddConstraint(
            model_name='agreement',
            constraint=models.UniqueConstraint(fields=('intermediary', 'reference'), name='agreement_unique'),
        ),
        migrations.AddConstraint(
            model_name='property',
            constraint=models.UniqueConstraint(django.db.models.functions.text.Lower('code'), condition=models.Q(('code', ''), _negated=True), name='property_code_unique', violation_error_message='That code is already in use.'),
        ),
        migrations.AddConstraint(
            model_name='property',
            constraint=models.UniqueConstraint(django.db.models.functions.text.Lower('name'), condition=models.Q(('code', '')), name='property_name_unique', violation_error_message='That name is already in use. Give this one a code.'),
        ),
        migrations.AddConstraint(
            model_name='case',
            constraint=models.UniqueConstraint(condition=models.Q(models.Q(('reference', ''), _negated=True), ('withdrawn_at', None)), fields=('property', 'reference'), name='case_reference_unique'),
        ),
        migrations.AddConstraint(
            model_name='case',
            constraint=models.UniqueConstraint(condition=models.Q(models.Q(('authorisation_reference', ''), _negated=True), ('withdrawn_at', None)), fields=('property', 'authorisation_reference', 'remittance_key', 'occurrence'), name='case_remittance_unique'),
        ),
    ]
