"""What real `serve` and `worker` processes tell their operator."""

import re
from pathlib import Path

from cli.settings import PREFIX, Settings
from tests.support.builders import orders
from tests.support.site import free_port


async def test_logs_and_metrics_follow_a_batch(site, api, start):
    port = free_port()
    server = start("serve", "--port", str(port))
    batch = await api.submit(await api.stocked(*orders(3)))
    await server.logged("database_ready")
    waiting = await server.metrics()
    assert (waiting["queue_batches"], waiting["queue_lines"], waiting["subscribers"]) == (1, 3, 0)
    assert waiting["queue_age_seconds"] > 0

    worker = start("worker")
    finished = await worker.logged("batch_finished")
    assert (finished["batch_id"], finished["batch"]) == (int(batch.id), batch.number)
    done = await worker.metrics()
    assert done['lines_total{status="SUCCEEDED"}'] == 3
    assert done["chunk_seconds_count"] >= 1

    mutation = {"query": 'mutation { createApiKey(input: {userName: "x", role: VIEWER}) { secret } }'}
    response = await site.http.post(f"http://127.0.0.1:{port}/graphql", json=mutation, headers=api.headers)
    assert (await server.logged("request"))["request_id"] == response.headers["x-request-id"]
    for secret in (api.key, response.json()["data"]["createApiKey"]["secret"], site.urls.database_url):
        assert secret not in str(server.log + worker.log)

    assert (await site.http.get(f"http://127.0.0.1:{port}/metrics")).status_code == 404
    clash = await site.command("worker", metrics_port=server.metrics_port)
    assert (clash.returncode, clash.stderr.count("\n")) == (1, 1)
    assert "METRICS_PORT" in clash.stderr


def test_the_deployment_guide_lists_every_setting():
    guide = (Path(__file__).parents[2] / "docs" / "deployment.md").read_text()
    listed = set(re.findall(r"^\| `([A-Z_]+)` \|", guide, re.MULTILINE))
    assert listed == {name.upper() for name in Settings.model_fields}
    assert PREFIX in guide
