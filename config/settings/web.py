"""Apps, pages and the address that the site answers on."""

from pathlib import Path
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from config.settings import environment as _env
from config.settings import limits as _limits
from config.settings.storage import DATA_DIR

DEBUG = False
ROOT_URLCONF = "config.urls"
USE_TZ = True
TIME_ZONE = "UTC"

INSTALLED_APPS = [
    "config.apps.SiteConfig",
    "players",
    "games",
    "hosting",
    "ratings",
    "tournaments",
    "clubs",
    "study",
    "config.apps.OrganiserAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "drf_spectacular",
    "knox",
    "rest_framework",
]

MIDDLEWARE = [
    "config.serving.proxy.AssumeTlsAtProxy",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "web.languages.follow_browser",
    "config.middleware.ContentSecurityPolicy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "config.middleware.AddSlashToReads",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "games.queries.visitors.KeepGuestKey",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "config.middleware.RefusalPages",
    *_limits.GUARD_MIDDLEWARE,
    "players.middleware.activate_viewer",
    "players.middleware.follow_account",
    "axes.middleware.AxesMiddleware",
]

_package = Path(__file__).resolve().parent.parent
# A wheel carries the templates inside this package; a checkout has them beside it.
_templates = _package / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_templates if _templates.is_dir() else _package.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "web.tables", "web.wording"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "config.middleware.site_context",
            ],
        },
    }
]

STATIC_URL = "/static/"
# Files are served from the installed packages, so there is nothing to collect.
WHITENOISE_USE_FINDERS = True

SITE_NAME = _env.text("INAROW_SITE_NAME", "inarow")
PUBLIC_URL = _env.text("INAROW_PUBLIC_URL").rstrip("/")
# `serve` leaves its address here, so that the links other commands print lead to it.
ADDRESS_FILE = DATA_DIR / "address"
SITE_URL = PUBLIC_URL or _env.stored(ADDRESS_FILE) or "http://127.0.0.1:8000"
TRUSTED_PROXIES = _env.text("INAROW_TRUSTED_PROXIES", "127.0.0.1")

# Links that leave the site are built from SITE_URL, never from the Host header. Without a public
# URL any host is allowed, as a club's laptop is reached by whatever address it has that evening.
ALLOWED_HOSTS = ["*"]
if PUBLIC_URL:
    _public = urlsplit(PUBLIC_URL)
    if _public.scheme not in {"http", "https"} or not _public.hostname or _public.path:
        raise ImproperlyConfigured(
            f"INAROW_PUBLIC_URL must look like https://games.example.org, not {PUBLIC_URL!r}."
        )
    ALLOWED_HOSTS = [_public.hostname, "localhost", "127.0.0.1", "[::1]"]
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]

# These answer under any host name, and without TLS.
MONITOR_PATHS = ["/healthz", "/readyz", "/metrics"]
METRICS_TOKEN = _env.text("INAROW_METRICS_TOKEN")

if PUBLIC_URL.startswith("https://"):
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [f"^{path[1:]}$" for path in MONITOR_PATHS]
    SECURE_SSL_HOST = _public.netloc
    # Trusted from any address, as a container does not know its proxy's. Whoever forges the
    # header only goes without the redirect.
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    # HSTS binds every port of a host name, and cannot be taken back before it runs out. So it is
    # short, for this name alone, and off where the site is not on the standard port.
    _own_host = _public.netloc.endswith(":443") or _public.netloc.lower() == _public.hostname
    SECURE_HSTS_SECONDS = _env.number("INAROW_HSTS_SECONDS", 86_400 if _own_host else 0, least=0)
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]  # they ask for subdomains, preload
