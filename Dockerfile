FROM python:3.11-slim-bookworm AS build
RUN pip install --no-cache-dir uv
ENV UV_PROJECT_ENVIRONMENT=/opt/batchwright UV_COMPILE_BYTECODE=1 UV_PYTHON_DOWNLOADS=never
WORKDIR /source
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --no-install-project
COPY . .
RUN uv sync --frozen --no-dev --no-editable

FROM python:3.11-slim-bookworm
# Printed documents take these fonts for Chinese, Japanese, Korean, Arabic, Indic and other scripts.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fonts-noto-core fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home batchwright
COPY --from=build /opt/batchwright /opt/batchwright
ENV PATH=/opt/batchwright/bin:$PATH
USER 10001
EXPOSE 8000
ENTRYPOINT ["batchwright"]
CMD ["serve", "--host", "0.0.0.0"]
