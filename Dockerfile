# Untried: this image has not been built. docs/deployment.md says what has been tested.
FROM python:3.12-slim

COPY . /source
RUN pip install --no-cache-dir "/source[datasets,documents]" && useradd --create-home rehearsal

USER rehearsal
WORKDIR /home/rehearsal
EXPOSE 8000
ENTRYPOINT ["rehearsal"]
CMD ["web", "--host", "0.0.0.0"]
