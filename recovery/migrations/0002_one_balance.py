import django.db.models.deletion
import django.db.models.expressions
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        # It converts sums under the names that they had until now.
        ('cases', '0008_iso_minor_units'),
        ('recovery', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='WriteOff',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='recorded')),
                ('amount', models.PositiveBigIntegerField()),
                ('is_conceded', models.BooleanField(default=False)),
                ('made_on', models.DateField()),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.RemoveConstraint(
            model_name='demanditem',
            name='settled_within_the_amount',
        ),
        migrations.RenameField(
            model_name='dispute',
            old_name='conceded',
            new_name='accepted',
        ),
        migrations.AddField(
            model_name='demanditem',
            name='conceded',
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name='demand',
            name='stage',
            field=models.CharField(choices=[('draft', 'Draft'), ('approved', 'Approved'), ('sent', 'Sent'), ('disputed', 'Disputed'), ('part-recovered', 'Recovered in part'), ('recovered', 'Recovered'), ('withdrawn', 'Withdrawn'), ('written-off', 'Written off'), ('closed', 'Closed'), ('discarded', 'Discarded')], db_index=True, default='draft', max_length=20),
        ),
        migrations.AlterField(
            model_name='demanditem',
            name='status',
            field=models.CharField(choices=[('live', 'Open'), ('recovered', 'Recovered'), ('withdrawn', 'Withdrawn'), ('written-off', 'Written off'), ('closed', 'Closed'), ('dropped', 'Taken out before sending')], db_index=True, default='live', max_length=20),
        ),
        migrations.AddConstraint(
            model_name='demanditem',
            constraint=models.CheckConstraint(condition=models.Q(('amount__gte', django.db.models.expressions.CombinedExpression(django.db.models.expressions.CombinedExpression(models.F('recovered'), '+', models.F('conceded')), '+', models.F('written_off'))), ('recovered__gte', models.F('returned'))), name='recorded_within_the_amount'),
        ),
        migrations.AddField(
            model_name='writeoff',
            name='item',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='write_offs', to='recovery.demanditem'),
        ),
    ]
