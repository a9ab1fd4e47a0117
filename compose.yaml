# PostgreSQL, the web app and two workers. See docs/deploy.md.
name: sitesift

x-settings: &settings
  SITESIFT_DB: postgresql://sitesift@db/sitesift
  PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database} # Apart, it needs no %-encoding.
  # Passed on if they are set.
  SITESIFT_ALLOW_PRIVATE:
  SITESIFT_CONCURRENCY:
  SITESIFT_CONFIRM_DELAY:
  SITESIFT_HOST_CONCURRENCY:
  SITESIFT_HOST_DELAY:
  SITESIFT_LLM_DAILY_REQUESTS:
  SITESIFT_LLM_KEY:
  SITESIFT_LLM_MODEL:
  SITESIFT_LLM_TIMEOUT:
  SITESIFT_LLM_URL:
  SITESIFT_PUBLIC_URL:
  SITESIFT_TIMEOUT:

x-sitesift: &sitesift
  build: .
  init: true # It reaps Chromium's orphans.
  restart: unless-stopped
  stop_grace_period: 45s
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    db:
      condition: service_healthy

services:
  db:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: sitesift
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, which the server does not open until its first set-up is done.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=sitesift]
      interval: 5s
      retries: 24

  app:
    <<: *sitesift
    command: [serve, --host, 0.0.0.0, --no-scheduler]
    environment:
      <<: *settings
      SITESIFT_PASSWORD: ${SITESIFT_PASSWORD:?choose a password for the web app}
    ports: ["127.0.0.1:8470:8470"]
    volumes: ["files:/data"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8470/healthz')"]
      interval: 30s

  worker:
    <<: *sitesift
    command: [worker]
    environment: *settings
    volumes: ["files:/data"] # For the backup before an upgrade, which whoever starts first makes.
    deploy:
      replicas: 2

volumes:
  database:
  files:
