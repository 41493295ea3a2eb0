# Any image that has python3 (3.11 or later) with pip will do.
ARG BASE_IMAGE=python:3.13-slim
FROM ${BASE_IMAGE}

LABEL org.opencontainers.image.title="lakelint" \
      org.opencontainers.image.description="The lakelint GitHub Action"

# One environment without pip of its own. pip compiles what it installs.
COPY requirements-image.txt /opt/
RUN python3 -m venv --without-pip /opt/lakelint \
    && python3 -m pip --python /opt/lakelint/bin/python install \
        --no-cache-dir --no-deps --only-binary :all: --requirement /opt/requirements-image.txt

# Copied in place of being installed, which would download a build backend in every job.
COPY lakelint /opt/lakelint/src/lakelint
RUN echo /opt/lakelint/src > "$(echo /opt/lakelint/lib/python*/site-packages)/lakelint.pth" \
    && /opt/lakelint/bin/python -m compileall -q /opt/lakelint/src

# GitHub needs root and sets the working directory, so there is no USER or WORKDIR.
# No shell, as sh drops variables like INPUT_FAIL-ON. With -I, nothing is imported from the
# working directory, which holds the pull request's files.
ENTRYPOINT ["/opt/lakelint/bin/python", "-I", "-X", "utf8", "-m", "lakelint.action"]
