# A public demo with the bundled studies computed: see docs/hosting.md.
FROM python:3.14 AS compiled
WORKDIR /app
COPY requirements.txt .
COPY third_party third_party
RUN pip install --no-cache-dir --prefix /installed -r requirements.txt

FROM python:3.14-slim
COPY --from=compiled /installed /usr/local
WORKDIR /app
COPY . .
RUN pip install --no-cache-dir --no-deps . \
    && useradd --create-home protlens \
    && install -d -o protlens /data

USER protlens
WORKDIR /home/protlens
ENV PROTLENS_HOME=/data NUMBA_CACHE_DIR=/home/protlens/numba
RUN protlens build

EXPOSE 8501
HEALTHCHECK CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8501/_stcore/health')"]
CMD ["protlens", "app", "--public", "--address", "0.0.0.0", "--port", "8501"]
