"""Settings. The environment variables read here are listed in docs/deploying.md."""

import os
from datetime import timedelta
from importlib.metadata import version

import dj_database_url

from backend.environment import log_level, public_url, server_url
from backend.home import SQLITE, open_home, secret_key
from backend.logs import logging_settings

HOME = open_home()
SECRET_KEY = secret_key(HOME)
DEBUG = False
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
ALLOWED_HOSTS += os.environ.get("VAGLIO_ALLOWED_HOSTS", "").replace(",", " ").split()

# Behind a proxy that ends TLS. The server takes the scheme and the client's address from it alone.
TRUSTED_PROXY = None
if _public := public_url():
    TRUSTED_PROXY = os.environ.get("VAGLIO_TRUSTED_PROXY") or "127.0.0.1"
    ALLOWED_HOSTS += [_public.hostname or ""]
    CSRF_TRUSTED_ORIGINS = [_public.geturl()]
    CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = SESSION_COOKIE_SECURE = True
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = _public.netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 30 * 24 * 3600  # too short for browsers' preload lists to accept
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "rest_framework",
    "axes",
    "drf_spectacular",
    "annotation",
    "frontend",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "backend.logs.log_requests",
    "frontend.middleware.content_security_policy",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "frontend.interface_language.InterfaceLanguage",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "frontend.middleware.refuse_nul",
    "frontend.middleware.refusals_as_pages",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "backend.urls"
WSGI_APPLICATION = "backend.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.i18n",
                "django.templatetags.static",
                "frontend.templatetags.vaglio",
            ],
        },
    }
]
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("it", "Italiano")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LANGUAGE_COOKIE_SAMESITE = "Lax"
TIME_ZONE = "UTC"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

if database_url := server_url("DATABASE"):
    DATABASES = {"default": dj_database_url.parse(database_url, conn_health_checks=True)}
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": str(HOME / SQLITE)}}
DATABASES["default"]["CONN_MAX_AGE"] = 600
if DATABASES["default"]["ENGINE"] == "django.db.backends.sqlite3":
    DATABASES["default"]["OPTIONS"] = {
        # Writers queue for the lock at BEGIN, instead of failing when they meet halfway.
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; "
        "PRAGMA cache_size=-32000; PRAGMA wal_autocheckpoint=10000",
    }
else:
    _planner = (
        "-c jit=off -c max_parallel_workers_per_gather=0 "  # both make short queries slow
        # Or else it scans a million rows to join a thousand: with a spinning disk's page cost,
        # and wherever a query joins more than eight tables.
        "-c random_page_cost=1.1 -c join_collapse_limit=11 -c from_collapse_limit=11 "
        "-c cursor_tuple_fraction=1 "  # every cursor is read to its end
        "-c default_statistics_target=25"  # an import waits for ANALYZE
    )
    # The URL's own options come last, and so win.
    options = DATABASES["default"].setdefault("OPTIONS", {})
    options["options"] = f"{_planner} {options.get('options', '')}".strip()
    options.setdefault("connect_timeout", 10)

# The embedded broker drops a message when its file is locked, so it has a file of its own.
CELERY_BROKER_URL = server_url("REDIS") or f"sqla+sqlite:///{HOME / 'broker.sqlite3'}"
if os.environ.get("REDIS_URL"):
    # A request does not wait for Redis to come back: workers send its job again.
    CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0, "socket_connect_timeout": 5}
CELERY_ACCEPT_CONTENT = ["json"]  # never pickle
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_REDIRECT_STDOUTS = False

AUTH_USER_MODEL = "annotation.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"}
]
PASSWORD_RESET_TIMEOUT = 7 * 24 * 3600
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "start"
LOGOUT_REDIRECT_URL = "login"

AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
# By name and address together: a stranger locks out only themselves, and a classroom nobody.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=5)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "pages/locked_out.html"

MAX_UPLOAD_BYTES = 4 * 1024**3

# Served straight from the installed package, so that there is no collectstatic step.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotation.administration.tokens.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "annotation.api.base.explain_exception",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "vaglio",
    "VERSION": version("vaglio"),
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {
        "UserRole": "annotation.models.Role",
        "SplitRole": "annotation.models.SplitRole",
        "ItemState": "annotation.models.State",
        "JobState": "annotation.models.Job.State",
        "FlagReason": "annotation.models.FlagReason",
        "Route": "annotation.models.Route",
    },
}

LOGGING = logging_settings(log_level())
