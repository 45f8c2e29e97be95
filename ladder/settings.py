"""Django's settings. docs/configuration.md explains each variable."""

from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import django_stubs_ext
from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import lazy

from api.clients import read_proxies, read_rate
from ladder.config import logs
from ladder.config.environment import Environment, data_folder
from ladder.config.secret import stored_secret
from ladder.services.postgres import Postgres
from ladder.services.redis import Redis

django_stubs_ext.monkeypatch()

LADDER_HOME = data_folder()
env = Environment(LADDER_HOME)

# A wheel carries `templates` and `fixtures` inside this package; a checkout keeps them beside it.
PACKAGE = Path(__file__).resolve().parent
LADDER_ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

# Fetching
LADDER_LIVE = env.flag("LADDER_LIVE")
LADDER_FETCH_ORIGIN = env.url("LADDER_FETCH_ORIGIN")
LADDER_HOST_RATE = env.optional_number("LADDER_HOST_RATE")
LADDER_CONCURRENCY = int(env.number("LADDER_CONCURRENCY", 48, least=1))
LADDER_READ_SECONDS = env.number("LADDER_READ_SECONDS", 60, least=0.01)
LADDER_RESPONSE_SECONDS = env.number("LADDER_RESPONSE_SECONDS", 180, least=0.01)
LADDER_SCAN_SECONDS = env.number("LADDER_SCAN_SECONDS", 3600, least=0.01)
LADDER_LEASE = timedelta(seconds=env.number("LADDER_LEASE_SECONDS", 600, least=1))
LADDER_RETRY_SECONDS = env.number("LADDER_RETRY_SECONDS", 0.5)
LADDER_MAX_BODY_BYTES = int(env.number("LADDER_MAX_BODY_MB", 96, least=0.001) * 2**20)
LADDER_MAX_PAGES = int(env.number("LADDER_MAX_PAGES", 3000, least=1))
LADDER_DETAIL_BUDGET = int(env.number("LADDER_DETAIL_BUDGET", 200))
LADDER_CHECK_BUDGET = int(env.number("LADDER_CHECK_BUDGET", 100))
LADDER_SENIOR_DETAILS = env.flag("LADDER_SENIOR_DETAILS")

# Closing
LADDER_JOB_MAX_AGE = env.max_age("LADDER_JOB_MAX_AGE_MS")
LADDER_HOLD_CONFIRM_HOURS = env.optional_number("LADDER_HOLD_CONFIRM_HOURS", most=1e6)
LADDER_INCIDENT_WINDOW = timedelta(minutes=env.number("LADDER_INCIDENT_MINUTES", 60, least=0.01, most=1440))
LADDER_RETENTION = timedelta(days=env.number("LADDER_RETENTION_DAYS", 30, least=1, most=36500))

# Watching
LADDER_LOOK_EVERY = timedelta(minutes=env.number("LADDER_LOOK_MINUTES", 5, most=1440))
LADDER_TICK_SECONDS = env.number("LADDER_TICK_SECONDS", 2, least=0.01, most=60)
LADDER_NOTIFY_URLS = env.text("LADDER_NOTIFY_URLS")
LADDER_METRICS_TOKEN = env.text("LADDER_METRICS_TOKEN")

# Servers
LADDER_PRIVATE_DATABASE = not env.text("DATABASE_URL")
LADDER_PRIVATE_REDIS = not env.text("REDIS_URL")
database: dict[str, Any]
try:
    database = (
        Postgres(LADDER_HOME).django_settings
        if LADDER_PRIVATE_DATABASE
        else dict(dj_database_url.parse(env.text("DATABASE_URL")))
    )
except ValueError:
    database = {}
if database.get("ENGINE") != "django.db.backends.postgresql":
    raise ImproperlyConfigured("DATABASE_URL must look like postgres://USER:PASSWORD@HOST:PORT/NAME.")
database["OPTIONS"] = {
    "connect_timeout": 10,
    # psycopg reads one style of interval. A process that freezes inside a transaction holds its locks no longer than
    # it would a lease.
    "options": "-c intervalstyle=postgres"
    f" -c idle_in_transaction_session_timeout={min(LADDER_LEASE.total_seconds(), 86400):.0f}s",
    **database.get("OPTIONS", {}),
    "server_side_binding": True,
}
DATABASES = {"default": database | {"CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
LADDER_REDIS_URL = env.text("REDIS_URL") or Redis(LADDER_HOME).url
if not LADDER_REDIS_URL.startswith(("redis://", "rediss://", "unix://")):
    raise ImproperlyConfigured("REDIS_URL must look like redis://HOST:PORT/NUMBER.")
# Not "default": a Redis may be shared, and a worker would take other programs' tasks from that queue.
RQ_QUEUES = {"ladder": {"URL": LADDER_REDIS_URL, "SERIALIZER": "rq.serializers.JSONSerializer"}}
RQ = {"WORKER_CLASS": "ladder.workers.worker.ScanWorker", "COMMIT_MODE": "auto"}

# The site
DEBUG = False
SECRET_KEY = env.text("LADDER_SECRET_KEY") or lazy(stored_secret, str)(LADDER_HOME)
LADDER_PUBLIC_URL = env.url("LADDER_PUBLIC_URL")
LADDER_USER_AGENT = f"Ladder/0.1 (job board aggregator{f'; +{LADDER_PUBLIC_URL}' if LADDER_PUBLIC_URL else ''})"
LADDER_SCOPE_FILTER = "api.search.lasting.narrow"
LADDER_API_RATE = read_rate(env.text("LADDER_API_RATE", "600/min"))
LADDER_TRUSTED_PROXIES = read_proxies(env.text("LADDER_TRUSTED_PROXIES", "0"))
public = urlsplit(LADDER_PUBLIC_URL)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [public.hostname])]
CSRF_TRUSTED_ORIGINS = [f"{public.scheme}://{public.netloc}"] if LADDER_PUBLIC_URL else []
if public.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = public.netloc
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 86400
    # HSTS for subdomains, and preloading, would bind other sites on the operator's domain. That is not ours to promise.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "sources",
    "scans",
    "jobs",
    "identity",
    "api",
    "ladder.reviews",
    "ladder.alerts",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "drf_spectacular_sidecar",
    "ladder",
    "django_rq",  # After Ladder, whose `rqsuspend` and `rqresume` take the place of its own.
]
MIDDLEWARE = [
    "ladder.middleware.assume_tls",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
    "ladder.middleware.LoginLimit",
    "ladder.middleware.ExpiredLogin",
    "ladder.middleware.Outage",
]
WSGI_APPLICATION = "ladder.wsgi.application"
ROOT_URLCONF = "ladder.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [LADDER_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "api.site_settings.for_templates",
            ],
            "libraries": {
                "durations": "ladder.admin.durations",
                "numbers": "api.site.numbers",
                "navigation": "ladder.admin.navigation",
                "workers": "ladder.admin.workers",
            },
        },
    }
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # Static files are served from the packages, with no collection step.
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"} for name in ("MinimumLength", "CommonPassword")
]
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
# By name and address together, so that a stranger cannot lock a reviewer out from elsewhere.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_CLIENT_IP_CALLABLE = "api.limits.address_behind"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "admin/locked_out.html"
LOGIN_REDIRECT_URL = "/admin/"
TIME_ZONE = "UTC"
USE_I18N = False
FORMAT_MODULE_PATH = "ladder.formats"
LANGUAGE_CODE = "en"
DATA_UPLOAD_MAX_NUMBER_FIELDS = 2000

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PERMISSION_CLASSES": [],
    "DEFAULT_RENDERER_CLASSES": ["api.rendering.JsonRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "UNAUTHENTICATED_USER": None,
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Ladder",
    "DESCRIPTION": "Internships and new-grad jobs, read from employers' own boards. Read-only, and needs no key.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "POSTPROCESSING_HOOKS": [],
    "SORT_OPERATIONS": False,
    "SORT_OPERATION_PARAMETERS": False,
}
CORS_URLS_REGEX = r"^/(api/v1/|feeds/)"
CORS_ALLOW_ALL_ORIGINS = True
CORS_ALLOW_METHODS = ["GET", "HEAD", "OPTIONS"]
CORS_ALLOW_HEADERS = ["accept", "content-type", "if-none-match"]
CORS_EXPOSE_HEADERS = ["ETag", "Link", "Retry-After"]

LOGGING = logs.FOR_COMMANDS
