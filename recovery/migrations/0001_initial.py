import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('cases', '0001_initial'),
    ]

    operations = [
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
    ]
