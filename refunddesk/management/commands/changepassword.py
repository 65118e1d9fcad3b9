from django.contrib.auth.management.commands import changepassword

from refunddesk.management.accounts import AccountCommand


class Command(AccountCommand, changepassword.Command):
    pass
