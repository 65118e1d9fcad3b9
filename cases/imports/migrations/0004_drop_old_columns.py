from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("imports", "0003_lines_as_observations")]

    operations = [
        migrations.RemoveField(
            model_name='import',
            name='question',
        ),
        migrations.RemoveField(
            model_name='layout',
            name='header_sha256',
        ),
        migrations.RemoveField(
            model_name='line',
            name='authorisation_reference',
        ),
        migrations.RemoveField(
            model_name='line',
            name='booking_reference',
        ),
        migrations.RemoveField(
            model_name='line',
            name='case_reference',
        ),
        migrations.RemoveField(
            model_name='line',
            name='denial',
        ),
        migrations.RemoveField(
            model_name='line',
            name='digest',
        ),
        migrations.RemoveField(
            model_name='line',
            name='guest_name',
        ),
        migrations.RemoveField(
            model_name='line',
            name='is_current',
        ),
        migrations.RemoveField(
            model_name='line',
            name='is_set_aside',
        ),
        migrations.RemoveField(
            model_name='line',
            name='key',
        ),
        migrations.RemoveField(
            model_name='line',
            name='source',
        ),
    ]
