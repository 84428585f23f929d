# Needs POSTGRES_PASSWORD in .env; see docs/administering.md.
x-vaglio: &vaglio
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://vaglio:${POSTGRES_PASSWORD:?set it in .env}@postgres/vaglio
    REDIS_URL: redis://redis/0
  volumes: [home:/data]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  web:
    <<: *vaglio
    command: serve --host 0.0.0.0 --no-workers
    ports: ["127.0.0.1:8000:8000"]
  translation-worker:
    <<: *vaglio
    command: worker data translate
  model-worker:
    <<: *vaglio
    command: worker train predict
  postgres:
    image: postgres:16
    restart: unless-stopped
    environment:
      POSTGRES_USER: vaglio
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U vaglio
      interval: 5s
  redis:
    image: redis:7
    restart: unless-stopped
    healthcheck:
      test: redis-cli ping
      interval: 5s

volumes:
  home:
  database:
