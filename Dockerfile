ARG BASE=python:3.11-slim-bookworm

# The list alone, so that other changes to pyproject.toml don't install the dependencies again.
FROM ${BASE} AS requirements
COPY pyproject.toml /
RUN python3 -c "import tomllib; print(*tomllib.load(open('/pyproject.toml', 'rb'))['project']['dependencies'], sep='\n')" > /direct.txt

FROM ${BASE} AS wheel
RUN python3 -m venv /build && /build/bin/pip install hatchling
COPY . /source
RUN cd /source && /build/bin/hatchling build --target wheel --directory /wheel

# The code comes last, so that a change to it reuses every large layer.
FROM ${BASE}
# The languages of scans, by Tesseract's names for them.
ARG OCR_LANGUAGES="ara ben chi-sim chi-tra deu fra hin ita jpn kor nld por rus spa"
# curl is for the health checks of Compose.
# The base has no bytecode for Python's own library, and a read-only container would compile it at every start.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends curl tesseract-ocr tini \
        $(printf 'tesseract-ocr-%s ' $OCR_LANGUAGES) \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /tmp evidesk \
    && install -d -o evidesk -g evidesk /artifacts /work \
    && python3 -m compileall -q -x '/tests?/|site-packages' "$(python3 -c 'import os; print(os.path.dirname(os.__file__))')" \
    && python3 -m venv /opt/venv
ENV PATH=/opt/venv/bin:$PATH PIP_NO_CACHE_DIR=1

# For CUDA: --build-arg TORCH_INDEX=https://pypi.org/simple
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
RUN pip install --no-deps --index-url "$TORCH_INDEX" torch==2.13.0 \
    && cd /opt/venv/lib/python*/site-packages/torch \
    && rm -rf test include \
    && find bin -type f ! -name torch_shm_manager -delete

# MLflow's server needs Flask-WTF for its login and boto3 for object storage.
COPY --from=requirements /direct.txt /opt/requirements/
COPY requirements/constraints.txt /opt/requirements/
RUN pip install -c /opt/requirements/constraints.txt -r /opt/requirements/direct.txt flask-wtf boto3 \
    && cd /opt/venv/lib/python*/site-packages \
    && find matplotlib networkx pandas pyarrow scipy sklearn sympy -type d -name tests -prune -exec rm -r {} +

# Every model is built in: a container can't write here, and may have no way to the hub.
ENV HF_HOME=/opt/models
COPY requirements/models.txt /opt/requirements/
RUN while read -r name revision; do \
        hf download "$name" config.json tokenizer.json model.safetensors --revision "$revision" || exit; \
    done < /opt/requirements/models.txt \
    && rm -rf "$HF_HOME/xet" \
    && chmod -R a+rX "$HF_HOME"

COPY --from=wheel /wheel /opt/wheel
# Offline, the download only checks that no model is missing.
RUN pip install --no-deps /opt/wheel/*.whl && HF_HUB_OFFLINE=1 evidesk download --all

# GKE mounts NVIDIA's driver here, and leaves it to the image to look.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64 \
    # Only /tmp has to be writable.
    EVIDESK_DATA_DIR=/tmp/evidesk \
    PYTHONUNBUFFERED=1
USER 10001:10001
WORKDIR /tmp
# As process 1, Python would ignore SIGTERM while it starts, and leave dead parsers unreaped.
ENTRYPOINT ["tini", "--"]
CMD ["evidesk", "--help"]
