import json
import os
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.installation import Installation
from tests.support.waiting import wait_until


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return bool(state) and not state.startswith("Z")


@pytest.mark.slow
def test_up_on_an_empty_folder_serves_replaces_a_dead_child_proves_the_library_and_stops_on_ctrl_c(tmp_path):
    with Installation(tmp_path) as installation:
        with ThreadPoolExecutor() as pool:
            racing = pool.submit(installation.manage, "signin_link")
            site = installation.up()
        assert "/signin/" in racing.result().stdout
        assert f"\n{site.link}\n" in site.process.output
        assert site.get("/people/").url.endswith("/people/")
        assert "/signin/" in site.get("/people/", signed_in=False).url
        for name in ("secret-key", "rehearsal.sqlite3"):
            assert (installation.home / name).stat().st_mode & 0o777 == 0o600
        assert installation.home.stat().st_mode & 0o777 == 0o700

        os.kill(site.process.children()["web"], signal.SIGKILL)
        site.process.wait_for("The web process ended with code -9")
        assert site.get("/health/").status == 200

        proved = "/api/v1/scenarios/?suite=core&proof_state=proved&page_size=1"
        wait_until(lambda: json.loads(site.get(proved).text)["count"], seconds=120, interval=0.5)

        children = site.process.children()
        assert children.keys() == {"web", "worker"}
        site.process.send_signal(signal.SIGINT)
        assert site.process.wait(30) == 0
        assert not any(map(is_running, children.values()))
        assert site.process.output.endswith("Starting it again.\n")


def test_children_end_when_up_is_killed(installation):
    up = installation.up().process
    children = up.children()
    assert len(children) == 2
    up.kill()
    wait_until(lambda: not any(map(is_running, children.values())), seconds=20)


def test_a_busy_port_is_explained(installation):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = installation.manage("up", "--port", port, check=False)
    assert done.returncode == 1
    assert f"Port {port} is in use" in done.stderr
