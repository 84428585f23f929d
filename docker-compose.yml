# See docs/deploying.md.
name: vaglio

x-service: &service
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local}  # it rotates
  depends_on:
    secrets: {condition: service_completed_successfully}

x-vaglio: &vaglio
  <<: *service
  build: .
  user: vaglio
  environment:
    DATABASE_URL: postgres://vaglio@postgres:5432/vaglio
    DATABASE_PASSWORD_FILE: /secrets/postgres
    REDIS_URL: redis://redis:6379/0
    REDIS_PASSWORD_FILE: /secrets/redis
    VAGLIO_LOG_LEVEL: info
    VAGLIO_PUBLIC_URL: ${VAGLIO_PUBLIC_URL:-}
    # Docker hides the proxy's address, and publishes the port to this machine alone.
    VAGLIO_TRUSTED_PROXY: "*"
  volumes: ["${VAGLIO_DATA:-home}:/data", "secrets:/secrets:ro"]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

x-checked: &checked {interval: 30s, timeout: 20s, start_period: 2m}

services:
  web:
    <<: *vaglio
    command: serve --host 0.0.0.0 --port 8000 --no-workers --no-admin
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      <<: *checked
      test: python -c "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"

  translation-worker:
    <<: *vaglio
    command: worker data translate
    healthcheck: {<<: *checked, test: vaglio worker --check data translate}

  model-worker:
    <<: *vaglio
    command: worker train predict
    healthcheck: {<<: *checked, test: vaglio worker --check train predict}

  gpu-worker:
    <<: *vaglio
    profiles: [gpu]
    command: worker translate train predict
    healthcheck: {<<: *checked, test: vaglio worker --check translate train predict}
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

  # Makes the two passwords on the first start, and keeps them.
  secrets:
    build: .
    user: vaglio
    volumes: ["secrets:/secrets"]
    entrypoint:
      - sh
      - -ec
      - |
        cd /secrets
        for name in postgres redis; do
          test -s $$name || python -c "import secrets; print(secrets.token_hex(32))" > $$name
        done
        echo "requirepass $$(cat redis)" > redis.conf
        sync postgres redis

  postgres:
    <<: *service
    image: postgres:16
    user: postgres
    shm_size: 256m
    environment:
      POSTGRES_USER: vaglio
      POSTGRES_PASSWORD_FILE: /secrets/postgres
    volumes: ["database:/var/lib/postgresql/data", "secrets:/secrets:ro"]
    ports: ["127.0.0.1:15432:5432"]  # for a worker on another machine, through SSH
    healthcheck: {test: pg_isready -h 127.0.0.1 -p 5432 -U vaglio, interval: 5s, start_period: 2m}

  # It saves nothing: workers send waiting jobs again from the database.
  redis:
    <<: *service
    image: redis:7
    user: redis
    command: redis-server /secrets/redis.conf --port 6379 --save ""
    volumes: ["secrets:/secrets:ro"]
    ports: ["127.0.0.1:16379:6379"]
    healthcheck:
      test: REDISCLI_AUTH=$$(cat /secrets/redis) redis-cli -p 6379 ping | grep -q PONG
      interval: 5s

volumes:
  home:
  database:
  secrets:
