from django.apps import AppConfig


class RequestsConfig(AppConfig):
    name = "recovery.requests"
    label = "confirmations"  # as backups name its tables
