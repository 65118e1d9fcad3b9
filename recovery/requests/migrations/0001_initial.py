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
            name='Request',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('prepared_on', models.DateField()),
                ('subject', models.TextField()),
                ('note', models.TextField()),
                ('workbook', models.BinaryField()),
                ('sent_on', models.DateField(blank=True, db_index=True, null=True)),
                ('sent_to', models.CharField(blank=True, max_length=254)),
                ('intermediary', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='requests', to='cases.intermediary')),
                ('prepared_by', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('sent_by', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Question',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('topic', models.CharField(choices=[('payment', 'Was the guest paid?'), ('deduction', 'Why was less paid?'), ('several-credits', 'Which credits stand?'), ('currency', 'How much, in our currency?')], max_length=20)),
                ('text', models.TextField()),
                ('case', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='questions', to='cases.case')),
                ('request', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='questions', to='confirmations.request')),
            ],
        ),
        migrations.CreateModel(
            name='Check',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('checked_on', models.DateField()),
                ('contact', models.CharField(max_length=200, verbose_name='who was asked')),
                ('result', models.CharField(choices=[('nothing-new', 'They had nothing new to show'), ('not-paid', 'They admitted that they have not paid'), ('says-paid', 'They say that they paid, with no proof')], max_length=20)),
                ('said', models.TextField(verbose_name='what they said')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('retracted_at', models.DateTimeField(blank=True, null=True)),
                ('case', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='checks', to='cases.case')),
                ('intermediary', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='cases.intermediary')),
                ('recorded_by', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'constraints': [models.CheckConstraint(condition=models.Q(models.Q(('contact', ''), _negated=True), models.Q(('said', ''), _negated=True)), name='check_says_who_and_what')],
            },
        ),
        migrations.AddConstraint(
            model_name='request',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('sent_by', None), ('sent_on', None)), models.Q(('sent_by__isnull', False), ('sent_on__isnull', False)), _connector='OR'), name='request_sent_by_a_person'),
        ),
        migrations.AddConstraint(
            model_name='question',
            constraint=models.UniqueConstraint(fields=('request', 'case'), name='one_question_per_case'),
        ),
    ]
