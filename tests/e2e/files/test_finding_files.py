"""Which files a folder or a glob stands for, on disk and in a bucket."""

import hashlib
import io
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit
from xml.sax.saxutils import escape

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.command import check, write

UNIQUE = "checks: [unique: id]"
ROW = b"id\n1\n"


def parquet():
    out = io.BytesIO()
    pq.write_table(pa.table({"id": [1]}), out)
    return out.getvalue()


def etag(content):
    return f'"{hashlib.sha256(content).hexdigest()}"'


class Requests(BaseHTTPRequestHandler):
    """As much of S3 as reading takes. A listing has two objects a page."""

    def log_message(self, *_):
        pass

    def answer(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def list_objects(self, prefix, after):
        keys = sorted(key for key in self.server.objects if key.startswith(prefix) and key > after)
        xml = "".join(
            f"<Contents><Key>{escape(key)}</Key><Size>{len(self.server.objects[key])}</Size>"
            f"<ETag>{etag(self.server.objects[key])}</ETag></Contents>"
            for key in keys[:2]
        )
        if keys[2:]:
            xml += f"<IsTruncated>true</IsTruncated><NextContinuationToken>{escape(keys[1])}</NextContinuationToken>"
        self.answer(200, f"<ListBucketResult>{xml}</ListBucketResult>".encode())

    def get_object(self, key):
        content = self.server.objects[key]
        if self.command == "HEAD":
            return self.answer(200, content, ETag=etag(content))
        self.server.reads += 1
        content = self.server.swapped.get(self.server.reads, content)
        if self.server.heeds_conditions and self.headers.get("If-Match", etag(content)) != etag(content):
            return self.answer(412)
        first, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
        return self.answer(206, content[first : last + 1], ETag=etag(content))

    def do_GET(self):
        url = urlsplit(self.path)
        query = {name: values[0] for name, values in parse_qs(url.query).items()}
        key = unquote(url.path).removeprefix("/lake").removeprefix("/")
        if not (key or query.get("prefix", "")).startswith(self.server.allowed):
            self.answer(403)
        elif not key:
            self.list_objects(query.get("prefix", ""), query.get("continuation-token", ""))
        elif key in self.server.objects:
            self.get_object(key)
        else:
            self.answer(404)

    def do_HEAD(self):
        self.do_GET()


class Bucket(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Requests)
        self.objects = {}
        self.allowed = ""
        self.reads = 0
        self.swapped = {}  # What stands in an object's place during the read of each number.
        self.heeds_conditions = True

    def check(self, url, suite=UNIQUE, *arguments):
        env = {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.server_port}",
            "AWS_REGION": "us-east-1",
            "AWS_ACCESS_KEY_ID": "dummy-key",
            "AWS_SECRET_ACCESS_KEY": "dummy-secret",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        return check(url, suite, *arguments, env=env)


@pytest.fixture
def bucket():
    with Bucket() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture(params=["disk", "bucket"])
def read(request):
    def on_disk(files, location):
        for name, content in files.items():
            write(name, content)
        return check(location, UNIQUE)

    def in_bucket(files, location):
        server = request.getfixturevalue("bucket")
        server.objects = files
        return server.check("s3://lake/" + location)

    return on_disk if request.param == "disk" else in_bucket


@pytest.mark.parametrize(
    "log, says",
    [
        ("_delta_log/0.json", "Delta"),
        ("metadata/v1.metadata.json", "Iceberg"),
        (".hoodie/hoodie.properties", "Hudi"),
        ("_spark_metadata/0", "Spark stream"),
    ],
)
def test_files_that_a_log_governs_are_refused(read, log, says):
    files = {f"w/t/{log}": b"{}", "w/t/data/day=1/a.csv": ROW, "w/other/a.csv": ROW}
    for location in ("w", "w/t/data/day=1", "w/t/**/*.csv"):
        run = read(files, location)
        assert run.status == 2 and says in run.err, location
    for location in ("w/t/data/day=1/a.csv", "w/o*/*.csv"):
        assert read(files, location).status == 0


def test_any_folder_may_be_called_metadata(read):
    assert read({"t/metadata/a.csv": ROW, "t/b.csv": ROW}, "t").table["rows"] == 2


@pytest.mark.parametrize("location", ["t", "t/*", "t/b*"])
def test_unfinished_files_are_not_counted(read, location):
    names = ["b.csv", "b.csv._COPYING_", "b.csv.part", "b.tmp", "b.csv~", "b=1_$folder$", "_temporary/0/b.csv"]
    assert read({f"t/{name}": ROW for name in names}, location).table["rows"] == 1


def test_a_manifest_is_not_counted(read):
    files = {"t/0.parquet": parquet(), "t/manifest": b"url\na\n", "t/query-manifest.csv": b"url\na\n"}
    assert read(files, "t").table["rows"] == 1
    assert "t/notes.txt lies among Parquet" in read({**files, "t/notes.txt": b"url\na\n"}, "t").err
    assert read({"u/0.csv": ROW, "u/manifest.csv": ROW, "u/manifest": ROW}, "u").table["rows"] == 2


def test_a_name_that_exists_is_no_glob(read):
    files = {"report[1].csv": ROW, "report1.csv": b"id\n2\n2\n", "d[1]/a.csv": ROW, "d1/a.csv": b"id\n2\n2\n"}
    for location in ("report[1].csv", "d[1]", "d[1]/*.csv"):
        assert read(files, location).table["rows"] == 1
    assert read(files, "report[12].csv").table["rows"] == 2


def test_a_file_that_is_reached_twice_counts_once():
    write("t/v=1/a.csv", ROW)
    write("elsewhere.csv", "id\n2\n")
    os.symlink("v=1", "t/latest")
    os.symlink("..", "t/v=1/up")
    os.symlink("../../elsewhere.csv", "t/v=1/b.csv")
    for locations in ("t", "t/*/*.csv", ["t/latest", "t", "t/../t/v=1/a.csv"]):
        run = check(locations, "checks: [unique: id, required_values: {field: v, values: [1]}]")
        assert (run.status, run.table["rows"]) == (0, 2)
    assert check("t/latest", UNIQUE).table["rows"] == 2


def test_a_link_into_a_delta_table_is_refused():
    write("t/_delta_log/0.json", "{}")
    write("t/day=1/a.csv", ROW)
    os.symlink("t/day=1", "today")
    assert "Delta" in check("today", UNIQUE).err


def test_a_pipe_in_a_folder_is_an_error():
    write("t/a.csv", ROW)
    os.mkfifo("t/b")
    assert "t/b is a pipe" in check("t", UNIQUE).err
    assert check("t/*.csv", UNIQUE).status == 0


@pytest.mark.parametrize("heeds_conditions", [True, False])
def test_no_read_is_of_another_version(bucket, heeds_conditions):
    bucket.objects = {"t.csv": b"id\n1\n2\n"}
    bucket.heeds_conditions = heeds_conditions
    assert bucket.check("s3://lake/t.csv", UNIQUE, "--publish", "good.csv").status == 0
    assert bucket.reads >= 2
    for swapped_read in range(1, bucket.reads + 1):
        bucket.reads = 0
        bucket.swapped = {swapped_read: b"id\n1\n1\n"}
        run = bucket.check("s3://lake/t.csv", UNIQUE, "--publish", "bad.csv")
        assert "changed while it was being read" in run.err and not Path("bad.csv").exists()


def test_keys_that_are_limited_to_a_prefix(bucket):
    bucket.objects = {"orders/": b"", "orders/day=1": b"", "orders/day=1_$folder$": b"", "orders/day=1/a.csv": ROW}
    bucket.allowed = "orders/"
    for location in ("orders", "orders/", "orders/day=1", "orders/day=*", "orders/day=1/a.csv"):
        assert bucket.check("s3://lake/" + location).table["rows"] == 1
    assert "ACCESS_DENIED" in bucket.check("s3://lake/private.csv").err


@pytest.mark.parametrize("secret", ["front/back==", "front/mid=x/back", "front?mid=back", "front@+back"])
def test_no_part_of_a_secret_is_shown(bucket, secret):
    bucket.objects = {"t/who=ann@x.org/a.csv": b"id\n1\n1\n"}
    found = bucket.check(f"s3://key:{secret}@lake/t", UNIQUE, "--mask", "who")
    assert list(found.table["anomalies"][0]["source_records"][0]["values"]) == ["id", "who"]
    absent = bucket.check(f"s3://key:{secret}@lake/t.csv")
    assert "no data file" in absent.err
    for run in (found, absent):
        assert not any(part in run.out + run.err for part in ("front", "mid", "back", "x.org")), run
