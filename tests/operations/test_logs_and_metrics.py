"""What real `serve` and `worker` processes tell their operator."""

from tests.support.builders import orders


async def test_logs_and_metrics_follow_a_batch(site, api, start):
    server = start("serve", "--port", "0")
    batch = await api.submit(await api.stocked(*orders(3)))
    port, waiting = await server.port(), await server.metrics_with("database_up")
    assert (waiting["queue_batches"], waiting["queue_lines"], waiting["subscribers"]) == (1, 3, 0)
    assert waiting["queue_age_seconds"] > 0

    worker = start("worker")
    finished = await worker.logged("batch_finished")
    assert (finished["batch_id"], finished["batch"]) == (int(batch.id), batch.number)
    done = await worker.metrics_with("chunk_seconds_count")  # The end is logged before its chunk commits.
    assert done['lines_total{status="SUCCEEDED"}'] == 3
    assert done['failed_deliveries_total{channel="mail"}'] == done["failed_schedule_runs_total"] == 0

    mutation = {"query": 'mutation { createApiKey(input: {userName: "x", role: VIEWER}) { secret } }'}
    response = await site.http.post(f"http://127.0.0.1:{port}/graphql", json=mutation, headers=api.headers)
    assert (await server.logged("request"))["request_id"] == response.headers["x-request-id"]
    for secret in (api.key, response.json()["data"]["createApiKey"]["secret"], site.urls.database_url):
        assert secret not in str(server.log + worker.log)

    assert (await site.http.get(f"http://127.0.0.1:{port}/metrics")).status_code == 404
    assert await server.metrics_with('http_errors_total{status="404"}')
    clash = await site.command("worker", metrics_port=await server.port("serving_metrics"))
    assert (clash.returncode, clash.stderr.count("\n")) == (1, 1)
    assert "METRICS_PORT" in clash.stderr
