"""A real S3 server on loopback, which can be made to fail."""

import io
import threading
import uuid

import boto3
from moto.server import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import WSGIRequestHandler, make_server


class _Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


class S3Bucket:
    """`url` is a prefix in a new bucket. `interfere(method, path)` may return a status to answer with instead."""

    def __init__(self, monkeypatch):
        self.interfere = lambda method, path: None
        self.requests = []
        self.deletions = []
        self._app = DomainDispatcherApplication(create_backend_app)
        self._server = make_server("127.0.0.1", 0, self._serve, threaded=True, request_handler=_Quiet)
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        self.env = {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self._server.port}",
            "AWS_ACCESS_KEY_ID": "dummy",
            "AWS_SECRET_ACCESS_KEY": "dummy",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        for name, value in self.env.items():
            monkeypatch.setenv(name, value)
        monkeypatch.delenv("AWS_PROFILE", raising=False)
        self.name = f"lake-{uuid.uuid4().hex[:8]}"
        self.url = f"s3://{self.name}/some/prefix"
        self.client = boto3.session.Session().client("s3")
        self.client.create_bucket(Bucket=self.name)

    def names(self):
        pages = self.client.get_paginator("list_objects_v2").paginate(Bucket=self.name)
        return [entry["Key"].removeprefix("some/prefix/") for page in pages for entry in page.get("Contents", ())]

    def close(self):
        self._server.shutdown()

    def _serve(self, environ, start_response):
        method, path = environ["REQUEST_METHOD"], environ["PATH_INFO"]
        self.requests.append(("COPY" if "HTTP_X_AMZ_COPY_SOURCE" in environ else method, path))
        if method == "POST" and environ["QUERY_STRING"].startswith("delete"):
            body = environ["wsgi.input"].read(int(environ["CONTENT_LENGTH"]))
            environ["wsgi.input"] = io.BytesIO(body)
            self.deletions.append((body, environ.get("HTTP_CONTENT_MD5")))
        if status := self.interfere(method, path):
            start_response(status, [("Connection", "close")])
            return [b""]
        return self._app(environ, start_response)
