from recovery.management.verifying import VerifyingCommand


class Command(VerifyingCommand):
    help = "Show that a receipt's stored record is intact, and replays to the same row."
