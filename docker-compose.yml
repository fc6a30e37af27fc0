# Put the three required variables in .env, as docs/running.md shows.

x-nalik: &nalik
  build:
    context: .
    args:
      EXTRAS: ${NALIK_EXTRAS:-}
  restart: unless-stopped
  init: true
  environment:
    NALIK_URL: ${NALIK_URL:?the address that people open}
    NALIK_SECRET_KEY: ${NALIK_SECRET_KEY:?fifty random characters or more}
    DATABASE_URL: postgres://nalik@postgres/nalik
    PGPASSWORD: ${POSTGRES_PASSWORD:?a random password}
    REDIS_URL: redis://redis:6379/0
    NALIK_CONTACT: ${NALIK_CONTACT:-}
    NALIK_WEB_WORKERS: ${NALIK_WEB_WORKERS:-2}
  volumes:
    - data:/data
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

x-check: &check
  interval: 30s
  timeout: 20s
  start_period: 30s

services:
  migrate:
    <<: *nalik
    command: [nalik, migrate]
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *nalik
    command: [nalik, web]
    ports:
      # Only for the TLS proxy on this machine.
      - 127.0.0.1:${NALIK_PORT:-8000}:8000
    healthcheck:
      <<: *check
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]

  crawls:
    <<: *nalik
    command: [nalik, worker, crawls]
    healthcheck:
      <<: *check
      test: [CMD, nalik, health, --worker, crawls]

  training:
    <<: *nalik
    command: [nalik, worker, training]
    healthcheck:
      <<: *check
      test: [CMD, nalik, health, --worker, training]

  upkeep:
    <<: *nalik
    command: [nalik, worker, upkeep]
    healthcheck:
      <<: *check
      test: [CMD, nalik, health, --worker, upkeep]

  beat:
    <<: *nalik
    command: [nalik, beat]
    healthcheck:
      <<: *check
      test: [CMD, nalik, health]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: nalik
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?a random password}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=nalik]
      interval: 5s
      retries: 20

  # It holds only job ids, which the sweep sends again, so it needs no volume.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  postgres:
