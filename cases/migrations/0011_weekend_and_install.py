import cases.models.parties
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('cases', '0010_refer_waiting_terms'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Install',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('time_zone', models.CharField(max_length=100)),
            ],
        ),
        migrations.AddField(
            model_name='property',
            name='weekend',
            field=models.CharField(blank=True, choices=[('saturday-sunday', 'Saturday and Sunday'), ('friday-saturday', 'Friday and Saturday'), ('thursday-friday', 'Thursday and Friday'), ('friday-sunday', 'Friday and Sunday'), ('friday', 'Friday'), ('saturday', 'Saturday'), ('sunday', 'Sunday')], help_text='Only if it is not the usual one of its country.', max_length=20),
        ),
        migrations.AlterField(
            model_name='property',
            name='country',
            field=models.CharField(blank=True, help_text='With its region where holidays differ, such as IE, DE-BY or GB-SCT. Its public holidays do not count as working days. GB alone means England.', max_length=10, validators=[cases.models.parties.validate_country]),
        ),
        migrations.AlterField(
            model_name='property',
            name='staff',
            field=models.ManyToManyField(blank=True, related_name='properties', to=settings.AUTH_USER_MODEL),
        ),
    ]
