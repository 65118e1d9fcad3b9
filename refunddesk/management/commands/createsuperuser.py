from django.contrib.auth.management.commands import createsuperuser

from refunddesk.management.accounts import AccountCommand


class Command(AccountCommand, createsuperuser.Command):
    pass
