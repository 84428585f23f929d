FROM python:3.11-slim

# A new volume takes its owner from the folder that it covers.
RUN useradd --create-home --uid 1000 vaglio \
    && install -d -o vaglio -g vaglio -m 700 /data \
    && install -d -o vaglio -g vaglio -m 755 /secrets
COPY . /src
RUN pip install --no-cache-dir --constraint /src/constraints.txt '/src[models,parquet]'

USER vaglio
WORKDIR /data
ENV VAGLIO_HOME=/data HF_HOME=/data/hub PYTHONUNBUFFERED=1
EXPOSE 8000
ENTRYPOINT ["vaglio"]
CMD ["serve", "--host", "0.0.0.0"]
