"""Accounts, sign-in and tokens."""

AUTH_USER_MODEL = "players.Player"
LOGIN_URL = "signin"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
ACCOUNT_MIDDLEWARE = ["axes.middleware.AxesMiddleware"]

# A bot's token lasts until it is revoked.
REST_KNOX = {"TOKEN_TTL": None, "AUTH_HEADER_PREFIX": "Bearer"}
