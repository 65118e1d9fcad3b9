"""The baseline for uploads: Celery and Django as they come, with a task that does five inserts."""

import os

import environ
from celery import Celery
from django.db import connection

# This module is the worker's Django settings too.
SECRET_KEY = "unused"
DATABASES = {"default": environ.Env.db_url_config(os.environ.get("DATABASE_URL") or "sqlite://")}

app = Celery("bare", broker=os.environ.get("REDIS_URL"), set_as_current=False)


@app.task(name="insert_five", ignore_result=True)
def insert_five():
    with connection.cursor() as cursor:
        for number in range(5):
            cursor.execute("INSERT INTO bare (number) VALUES (%s)", [number])
