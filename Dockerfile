ARG BASE=python:3.11-slim-bookworm

FROM ${BASE} AS wheel
COPY . /source
RUN python3 -m venv /build && /build/bin/pip wheel --no-deps --wheel-dir /wheel /source

FROM ${BASE}
# The languages of scans, by Tesseract's names for them.
ARG OCR_LANGUAGES="ara ben chi-sim chi-tra deu fra hin ita jpn kor nld por rus spa"
# curl is for the health checks of Compose.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends curl tesseract-ocr tini \
        $(printf 'tesseract-ocr-%s ' $OCR_LANGUAGES) \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /tmp evidesk \
    && install -d -o evidesk -g evidesk /artifacts /work \
    && python3 -m venv /opt/venv
ENV PATH=/opt/venv/bin:$PATH PIP_NO_CACHE_DIR=1

# For CUDA: --build-arg TORCH_INDEX=https://pypi.org/simple
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
# Dependencies come before the code, so that a change to the code reuses their layer.
# MLflow's server needs Flask-WTF for its login and boto3 for object storage.
COPY pyproject.toml requirements/constraints.txt /opt/requirements/
RUN cd /opt/requirements \
    && python -c "import tomllib; print(*tomllib.load(open('pyproject.toml', 'rb'))['project']['dependencies'], sep='\n')" > direct.txt \
    && pip install --no-deps --index-url "$TORCH_INDEX" torch==2.13.0 \
    && pip install -c constraints.txt -r direct.txt flask-wtf boto3

# Every model is built in: a container can't write here, and may have no way to the hub.
ENV HF_HOME=/opt/models
COPY --from=wheel /wheel /opt/wheel
RUN pip install --no-deps /opt/wheel/*.whl && evidesk download --all && chmod -R a+rX "$HF_HOME"

# GKE mounts NVIDIA's driver here, and leaves it to the image to look.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64

# Only /tmp has to be writable.
ENV EVIDESK_DATA_DIR=/tmp/evidesk PYTHONUNBUFFERED=1
USER 10001:10001
WORKDIR /tmp
# As process 1, Python would ignore SIGTERM while it starts, and leave dead parsers unreaped.
ENTRYPOINT ["tini", "--"]
CMD ["evidesk", "--help"]
