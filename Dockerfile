# docs/deploy.md says how to run this image, and how to add Chromium to it.
FROM python:3.11-slim-bookworm AS build
ARG EXTRAS=curl,pdf,postgres
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY src src
RUN python -m venv /opt/sitesift \
    && /opt/sitesift/bin/pip install --no-cache-dir --constraint constraints.txt ".[${EXTRAS}]"

FROM python:3.11-slim-bookworm
ARG PACKAGES=""
# The list is meant to split into words, and Debian drops old versions, so that a pin would break the build.
# hadolint ignore=DL3008,SC2086
RUN if [ -n "${PACKAGES}" ]; then \
        apt-get update \
        && apt-get install --yes --no-install-recommends ${PACKAGES} \
        && rm -rf /var/lib/apt/lists/*; \
    fi \
    && useradd --uid 10001 --user-group --no-log-init --home-dir /data sitesift \
    && install --directory --owner sitesift --group sitesift --mode 700 /data
COPY --from=build /opt/sitesift /opt/sitesift
ENV PATH=/opt/sitesift/bin:$PATH SITESIFT_DB=/data/sitesift.db
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8470
ENTRYPOINT ["sitesift"]
CMD ["serve", "--host", "0.0.0.0"]
