# From the project's root: docker build -f config/deploy/Dockerfile -t inarow .
FROM python:3.11-slim

COPY . /source
RUN pip install --no-cache-dir -c /source/constraints.txt '/source[scale]' \
    && rm -r /source \
    && useradd --create-home inarow \
    && install -d -o inarow -m 700 /data

USER inarow
ENV INAROW_DATA=/data INAROW_LOG_JSON=true
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["inarow"]
CMD ["serve", "--host", "0.0.0.0"]
