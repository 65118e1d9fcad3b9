"""Other names for existing tables, so that admin speaks the back office's language."""

from django.contrib.auth.models import Group

from cases.models.case import Case


class SilentDemand(Case):
    class Meta:
        proxy = True


class Desk(Group):
    class Meta:
        proxy = True
