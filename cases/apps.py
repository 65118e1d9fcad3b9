from importlib import import_module

from django.apps import AppConfig


class CasesConfig(AppConfig):
    name = "cases"
    verbose_name = "Register"

    def ready(self) -> None:
        import_module("cases.people.addresses")  # for its receiver
