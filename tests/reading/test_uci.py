"""The real ucimlrepo, against a stand-in for UCI on the loopback address."""

import json
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest
import ucimlrepo.fetch
from conftest import ROOT

from blanketbench.core.errors import InputError
from blanketbench.reading import uci
from blanketbench.studies.mbr.dataset import provide

COPIES = ROOT / "resources/uci"
INDEX = json.loads((COPIES / "index.json").read_text())


class StandIn(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server
        site.requests += 1
        fault = site.faults.pop(0) if site.faults else None
        if fault == "hang":
            site.closing.wait(10)
        elif fault == "error":
            self.send_error(503)
        else:
            data = {"uci_id": 1, "name": "x", "additional_info": None, "intro_paper": None}
            data |= {"data_url": f"{site.address}/data.csv", "variables": site.variables}
            reply = {"status": 404 if fault == "unknown" else 200, "data": data}
            body = site.csv if self.path.endswith(".csv") else json.dumps(reply)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"<html>" if fault == "garbage" else body.encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def site(monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), StandIn)
    server.address = f"http://127.0.0.1:{server.server_port}"
    server.faults, server.requests, server.closing = [], 0, threading.Event()
    serve(server, pd.DataFrame({"id": [1, 2], "x": [4, 3], "y": ["a", "b"]}), "y")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(ucimlrepo.fetch, "API_BASE_URL", f"{server.address}/api")
    monkeypatch.setattr(uci, "download", partial(uci.download, timeout=0.5, pause=0))
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    yield server
    server.closing.set()
    server.shutdown()
    server.server_close()


def serve(site, table, target, header=None):
    header = header or list(table)
    roles = {target: "Target", "id": "ID"}
    site.variables = [{"name": n, "role": roles.get(n, "Feature"), "type": ""} for n in header]
    site.csv = ",".join(header) + "\n" + table.to_csv(index=False, header=False)


def fetch(number):
    return provide({"table": None, "uci": int(number), "sha256": None}, download=True)


@pytest.mark.parametrize("number", INDEX)
def test_a_download_equals_our_copy(site, number):
    own = INDEX[number]
    table = pd.read_csv(COPIES / own["file"], sep="\t").sample(frac=1, random_state=0)
    table.insert(0, "id", range(len(table)))
    table[own["target"]] = table.pop(own["target"])
    serve(site, table.rename(columns={table.columns[1]: "Their Name"}), own["target"])
    assert fetch(int(number)) == (COPIES / own["file"]).read_bytes()


def test_the_shifted_lymphography_header(site):
    table = pd.read_csv(COPIES / "lymphography.tsv", sep="\t")
    header = list(table)
    header.insert(header.index("changes_in_node"), "changes_in_node")
    serve(site, table, "class", header)
    assert fetch(63) == (COPIES / "lymphography.tsv").read_bytes()


def test_changed_data_is_refused(site, zoo):
    serve(site, zoo.iloc[1:], "type")
    with pytest.raises(InputError, match=r"checksum.*download: false"):
        fetch(111)


@pytest.mark.parametrize(
    "faults", [[], ["error", None, "error"], ["hang"], [None, "hang"], ["garbage"]]
)
def test_any_other_id_survives_a_short_outage(site, faults):
    site.faults = list(faults)
    assert fetch(9999) == b"x\ty\n3\tb\n4\ta\n"


def test_a_long_outage_ends_with_advice(site):
    site.faults = ["error"] * 9
    with pytest.raises(InputError, match=r"in 3 tries.*try later"):
        uci.download(111)
    assert site.requests == 3


def test_an_unknown_id_is_not_retried(site):
    site.faults = ["unknown"]
    with pytest.raises(InputError, match="check the id"):
        uci.download(9999)
    assert site.requests == 1


def test_a_category_called_none_survives(site):
    serve(site, pd.DataFrame({"x": [4, 3, 2], "y": ["None", "Mild", ""]}), "y")
    assert uci.download(1)[0]["y"].fillna("a gap").tolist() == ["None", "Mild", "a gap"]
