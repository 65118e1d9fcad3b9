from importlib import import_module

from django.apps import AppConfig


class RefundDeskConfig(AppConfig):
    name = "refunddesk"

    def ready(self) -> None:
        # Services nudge through Celery's default app, which this module sets.
        import_module("refunddesk.celery")
        import_module("refunddesk.web.converters")
