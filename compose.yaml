# Needs a file .env with POSTGRES_PASSWORD and REDIS_PASSWORD. See docs/deployment.md.
name: batchwright

x-batchwright: &batchwright
  build: .
  init: true
  env_file: .env
  environment:
    BATCHWRIGHT_DATABASE_URL: postgresql://batchwright:${POSTGRES_PASSWORD:?put one in .env}@postgres/batchwright
    BATCHWRIGHT_REDIS_URL: redis://:${REDIS_PASSWORD:?put one in .env}@redis
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-running: &running
  <<: *batchwright
  restart: unless-stopped
  stop_grace_period: 1m
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_started }

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    command: [postgres, -c, max_connections=200, -c, shared_buffers=256MB]
    shm_size: 256mb
    environment:
      POSTGRES_USER: batchwright
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put one in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the server that sets up a new database answers on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=batchwright]
      interval: 2s
      retries: 60

  redis:
    image: redis:7.2
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?put one in .env}"]

  migrate:
    <<: *batchwright
    command: [migrate]
    depends_on:
      postgres: { condition: service_healthy }

  api:
    <<: *running
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 10s
      start_period: 30s

  worker:
    <<: *running
    command: [worker]
    deploy: { replicas: 3 }

volumes:
  database:
