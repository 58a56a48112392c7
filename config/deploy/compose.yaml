# A scaled-out site on 127.0.0.1:8001 and :8002, to stand behind the proxy of nginx.conf.
# Put POSTGRES_PASSWORD (letters and digits), INAROW_PUBLIC_URL and any other settings in a file
# .env beside this one, then: docker compose up --build
name: inarow

x-inarow: &inarow
  build: { context: ../.., dockerfile: config/deploy/Dockerfile }
  restart: unless-stopped
  init: true
  environment:
    DATABASE_URL: postgresql://inarow:${POSTGRES_PASSWORD:?choose a password}@postgres/inarow
    REDIS_URL: redis://redis:6379/0
    INAROW_PUBLIC_URL: ${INAROW_PUBLIC_URL:?the address that people will use}
    # The ports are published on loopback only, so whatever connects is the proxy.
    INAROW_TRUSTED_PROXIES: "*"
    INAROW_LOG_JSON: ${INAROW_LOG_JSON:-true}
    # A name with no value is taken from the shell or from .env, if it is set there.
    INAROW_ABANDON_HOURS:
    INAROW_BOT_LIMIT:
    INAROW_DB_CONNECTIONS:
    INAROW_EMAIL_FROM:
    INAROW_EMAIL_HOST:
    INAROW_EMAIL_PASSWORD:
    INAROW_EMAIL_PORT:
    INAROW_EMAIL_TLS:
    INAROW_EMAIL_USER:
    INAROW_HOSTED_GAMES:
    INAROW_HOSTED_MAX_MEMORY_MB:
    INAROW_HOSTED_MOVE_SECONDS:
    INAROW_HOSTING:
    INAROW_HOUSE_THINKERS:
    INAROW_HOUSE_THINK_MS:
    INAROW_ANALYSIS_THINKERS:
    INAROW_MAX_PUZZLES:
    INAROW_HSTS_SECONDS:
    INAROW_LANGUAGE:
    INAROW_LOG_REQUESTS:
    INAROW_MAX_BODY_KB:
    INAROW_MAX_OPEN_CHALLENGES:
    INAROW_MAX_OPEN_GAMES:
    INAROW_MAX_SOCKETS:
    INAROW_MAX_SUBMISSION_MB:
    INAROW_MAX_UPLOAD_MB:
    INAROW_METRICS_TOKEN:
    INAROW_OIDC_CLIENT_ID:
    INAROW_OIDC_CLIENT_SECRET:
    INAROW_OIDC_ISSUER:
    INAROW_OIDC_NAME:
    INAROW_REQUESTS_PER_MINUTE:
    INAROW_SECRET_KEY:
    INAROW_SIGNUP:
    INAROW_SIGNUPS_PER_HOUR:
    INAROW_SITE_NAME:
    INAROW_SUBMISSIONS_PER_HOUR:
    INAROW_SUBMISSION_QUOTA_MB:
  volumes: ["data:/data"] # holds the secret key, which every process must share
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }

x-web: &web
  <<: *inarow
  command: [serve, --web-only, --host, 0.0.0.0]
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
    start_period: 60s

services:
  web1: { <<: *web, ports: ["127.0.0.1:8001:8000"] }
  web2: { <<: *web, ports: ["127.0.0.1:8002:8000"] }
  worker: { <<: *inarow, command: [worker], scale: 2 }
  beat: { <<: *inarow, command: [beat] }
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: inarow
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck: { test: [CMD, pg_isready, -h, 127.0.0.1, -U, inarow], interval: 2s, retries: 30 }
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # it carries only hints, so it need not keep anything

volumes: { data: {}, postgres: {} }
