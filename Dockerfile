FROM python:3.11-slim

RUN useradd --create-home vaglio && install -d -o vaglio -m 700 /data
COPY . /src
RUN pip install --no-cache-dir --constraint /src/constraints.txt '/src[models]'

USER vaglio
ENV VAGLIO_HOME=/data HF_HOME=/data/hub
EXPOSE 8000
ENTRYPOINT ["vaglio"]
CMD ["serve", "--host", "0.0.0.0"]
