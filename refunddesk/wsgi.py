"""The site, for `refunddesk serve` or any other WSGI server."""

import os

from django.conf import settings
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "refunddesk.settings")

application = get_wsgi_application()
str(settings.SECRET_KEY)  # a key that cannot be stored stops start-up, not the first sign-in
