# Any image that has python3 (3.11 or later) with pip will do.
ARG BASE_IMAGE=python:3.13-slim
FROM ${BASE_IMAGE}

LABEL org.opencontainers.image.title="lakelint" \
      org.opencontainers.image.description="The lakelint GitHub Action"

# One environment without pip of its own. What the Action does not run goes in the same layer:
# - the native builds of sqlglot's generators. lakelint writes no SQL, and their sources stay;
# - the bytecode of the modules that have a native build;
# - commands, tests, type stubs and lists of components.
COPY requirements-image.txt /opt/
RUN python3 -m venv --without-pip /opt/lakelint \
    && python3 -m pip --python /opt/lakelint/bin/python install \
        --no-cache-dir --no-deps --only-binary :all: --requirement /opt/requirements-image.txt \
    && cd /opt/lakelint/lib/python*/site-packages \
    && rm -rf sqlglot/generator[._]*so sqlglot/generators/*.so sqlglot/executor \
        sqlglot/lineage* sqlglot/anonymize*.so *-info/sboms \
        dulwich/cli.py dulwich/porcelain dulwich/tests \
    && find olc/_bundled -type f ! -path "*/schema/*" -delete \
    && find . -name "*.pyi" -delete \
    && find sqlglot -name "*.so" | sed -E 's|([^/.]*)\.[^/]*$|__pycache__/\1.*.pyc|' \
        | while read -r bytecode; do rm -f $bytecode; done

# Copied in place of being installed, which would download a build backend in every job.
# .dockerignore leaves out the command line and the language server.
COPY lakelint /opt/lakelint/src/lakelint
RUN echo /opt/lakelint/src > "$(echo /opt/lakelint/lib/python*/site-packages)/lakelint.pth" \
    && /opt/lakelint/bin/python -m compileall -q /opt/lakelint/src

# GitHub needs root and sets the working directory, so there is no USER or WORKDIR.
# No shell, as sh drops variables like INPUT_FAIL-ON. With -I, nothing is imported from the
# working directory, which holds the pull request's files.
ENTRYPOINT ["/opt/lakelint/bin/python", "-I", "-X", "utf8", "-m", "lakelint.action"]
