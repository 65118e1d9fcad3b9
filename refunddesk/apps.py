import gc
from importlib import import_module

from django.apps import AppConfig


class RefundDeskConfig(AppConfig):
    name = "refunddesk"

    def ready(self) -> None:
        # Services nudge through Celery's default app, which this module sets.
        import_module("refunddesk.celery")
        import_module("refunddesk.web.common.converters")
        # A batch makes many objects and little garbage. Looking for it after every 700, as
        # Python does unless told otherwise, takes a third of a large import's time.
        gc.set_threshold(50_000)
