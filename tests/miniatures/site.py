"""The corpora's archives, and a loopback server for them."""

import gzip
import hashlib
import io
import tarfile
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import yaml

CATALOGUE = yaml.safe_load((Path(__file__).parents[2] / "resources/corpora.yaml").read_text())


@contextmanager
def serve(folder):
    """Serve files on loopback. Yields `.url`, `.requests` (path and Range header of each) and `.faults`.

    Each request uses up one of `faults`: a status code, "page" (HTML with 200), "cut" (the connection drops
    half way) or "no ranges".
    """
    state = SimpleNamespace(url="", requests=[], faults=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            path, wanted = Path(folder, self.path.lstrip("/")), self.headers["Range"]
            state.requests.append((self.path, wanted))
            fault = state.faults.pop(0) if state.faults else None
            if isinstance(fault, int) or not path.is_file():
                return self.send_error(fault or 404)
            content = b"<html>Sign in</html>" if fault == "page" else path.read_bytes()
            start = int(wanted[len("bytes=") : -1]) if wanted and fault not in ("page", "no ranges") else 0
            if start and start >= len(content):
                return self.send_error(416)
            self.send_response(206 if start else 200)
            if start:
                self.send_header("Content-Range", f"bytes {start}-{len(content) - 1}/{len(content)}")
            self.send_header("Content-Type", "text/html" if fault == "page" else "application/octet-stream")
            self.send_header("Content-Length", str(len(content) - start))
            self.end_headers()
            return self.wfile.write(content[start : (start + len(content)) // 2 if fault == "cut" else None])

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        state.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield state
        finally:
            server.shutdown()


def pack(corpus, root, folder):
    checksums = {}
    for part, entry in CATALOGUE[corpus].get("parts", {}).items():
        inside = root if part == "all" else root / ("LibriSpeech" if corpus == "librispeech" else "") / part
        files = {str(path.relative_to(root)): path.read_bytes() for path in _files(inside)}
        if corpus == "librispeech":
            files["LibriSpeech/SPEAKERS.TXT"] = (root / "LibriSpeech/SPEAKERS.TXT").read_bytes()
        if corpus == "aishell1":
            wav = root / "data_aishell/wav"
            files = {
                f"data_aishell/wav/{speaker.name}.tar.gz": archive_bytes(
                    {str(path.relative_to(wav)): path.read_bytes() for path in _files(speaker)}
                )
                for speaker in sorted(wav.glob("*/*"))
            }
        content = archive_bytes(files, zipped=entry["file"].endswith(".zip"))
        folder.mkdir(parents=True, exist_ok=True)
        (folder / entry["file"]).write_bytes(content)
        checksums[part] = hashlib.md5(content).hexdigest()
    return checksums


def archive_bytes(files, zipped=False):
    """A .tar.gz or .zip of `files`, which maps names to bytes."""
    buffer = io.BytesIO()
    if zipped:
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, content in files.items():
                archive.writestr(zipfile.ZipInfo(name), content)
        return buffer.getvalue()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return gzip.compress(buffer.getvalue(), compresslevel=1, mtime=0)


def _files(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())
