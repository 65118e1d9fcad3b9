"""Every variable is described in docs/configuration.md."""

from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import django_stubs_ext
from django.utils.functional import lazy

from refunddesk.environment import (
    DEFAULT_HOME,
    comma_list,
    env,
    setting,
    stored_secret_key,
    url_with_scheme,
    whole_number,
)

django_stubs_ext.monkeypatch()

PACKAGE = Path(__file__).resolve().parent
# The wheel carries templates and static files inside the package; a checkout, beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
HOME = setting("REFUNDDESK_HOME", Path, DEFAULT_HOME).expanduser().absolute()

# Site

DEBUG = False
SECRET_KEY = setting("SECRET_KEY", str, "") or lazy(cache(stored_secret_key), str)(HOME)
SITE_URL = setting("SITE_URL", url_with_scheme("http", "https"), "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *comma_list("ALLOWED_HOSTS")]
if SITE_URL:
    ALLOWED_HOSTS.append(urlsplit(SITE_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SITE_URL.startswith("https://")

LANGUAGE_CODE = "en-gb"
TIME_ZONE = setting("TIME_ZONE", lambda name: ZoneInfo(name).key, "UTC")
USE_I18N = False
FORMAT_MODULE_PATH = "refunddesk.formats"

INSTALLED_APPS = [
    "refunddesk",
    "recovery",
    "recovery.confirmations",
    "cases",
    "cases.imports",
    "refunddesk.admin_site.SupervisorAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_filters",
    "django_htmx",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "refunddesk.web.middleware.read_only_auditors",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
ROOT_URLCONF = "refunddesk.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "cases.formatting",
                "django.contrib.humanize.templatetags.humanize",
                "refunddesk.templatetags.desk",
            ],
        },
    }
]
FORM_RENDERER = "refunddesk.web.forms.renderer.DeskFormRenderer"
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True  # so an install needs no collectstatic
DATA_UPLOAD_MAX_NUMBER_FILES = 1000

LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "account_login"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": []}, "waitress.queue": {"level": "ERROR"}},
}

# Database

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
_database_url = url_with_scheme("postgres", "postgresql", "sqlite")
DATABASES: dict[str, dict[str, Any]] = {
    "default": setting(
        "DATABASE_URL",
        lambda url: env.db_url_config(_database_url(url)),
        {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / "refunddesk.sqlite3"},
    )
}
if DATABASES["default"]["ENGINE"] == "django.db.backends.sqlite3":
    # A deferred transaction fails at once when it meets another writer; an immediate one waits.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        "init_command": "PRAGMA journal_mode=WAL",
    }

# Background work

REDIS_URL = setting("REDIS_URL", url_with_scheme("redis", "rediss"), "")

# Mail

_email: dict[str, Any] = setting("EMAIL_URL", env.email_url_config, {})
vars().update(_email)
MAIL_IS_ON = bool(_email)
EMAIL_TIMEOUT = 30
DEFAULT_FROM_EMAIL = setting("EMAIL_FROM", str, "Refund Desk <refunddesk@localhost>")
RD1_RECIPIENTS = comma_list("RD1_RECIPIENTS")
RD1_HOUR = setting("RD1_HOUR", whole_number(0, 23), 2)

# The model reader

OPENAI_MODEL = setting("OPENAI_MODEL", str, "")
OPENAI_BASE_URL = setting(
    "OPENAI_BASE_URL", url_with_scheme("http", "https"), "https://api.openai.com/v1"
)
OPENAI_API_KEY = setting("OPENAI_API_KEY", str, "")
MODEL_DEADLINE_SECONDS = setting("MODEL_DEADLINE_SECONDS", whole_number(1, 600), 60)
MODEL_MAX_REPLY_TOKENS = setting("MODEL_MAX_REPLY_TOKENS", whole_number(1), None)
MODEL_TOKEN_LIMIT_PARAMETER = setting("MODEL_TOKEN_LIMIT_PARAMETER", str, "max_completion_tokens")
MODEL_CONCURRENCY = setting("MODEL_CONCURRENCY", whole_number(1, 64), 8)
MODEL_DAILY_CALLS = setting("MODEL_DAILY_CALLS", whole_number(0), 2_000)
MODEL_DAILY_TOKENS = setting("MODEL_DAILY_TOKENS", whole_number(0), 6_000_000)
MODEL_PRICE_INPUT = setting("MODEL_PRICE_INPUT", Decimal, Decimal(0))
MODEL_PRICE_CACHED_INPUT = setting("MODEL_PRICE_CACHED_INPUT", Decimal, MODEL_PRICE_INPUT)
MODEL_PRICE_OUTPUT = setting("MODEL_PRICE_OUTPUT", Decimal, Decimal(0))
MODEL_PRICE_CURRENCY = setting("MODEL_PRICE_CURRENCY", str, "USD")
