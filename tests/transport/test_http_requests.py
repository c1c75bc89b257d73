import pytest
from structlog.testing import capture_logs

from tests.support.metrics import counting
from tests.transport.sample_client import code_of

GRAPHQL_RESPONSE = "application/graphql-response+json"


async def test_queries_run_by_post_and_get_and_mutations_only_by_post(sample):
    assert await sample.ask("mutation { advance }") == {"data": {"advance": 1}}
    params = {"query": "query Echo($v: JSON!) { echo(value: $v) } query B { __typename }"}
    response = await sample.http.get(
        "/graphql", params=params | {"variables": '{"v":"é"}', "operationName": "Echo"}
    )
    assert response.json() == {"data": {"echo": "é"}}

    response = await sample.http.get("/graphql", params={"query": "mutation { advance }"})
    assert (response.status_code, response.headers["allow"], sample.world.version) == (405, "POST", 1)


async def test_the_accept_header_chooses_the_media_type_and_the_status_of_a_bad_query(sample):
    for accept, media_type, status in [
        ("", "application/json", 200),
        ("text/html, */*;q=0.8", "application/json", 200),
        (f"{GRAPHQL_RESPONSE}, application/json", GRAPHQL_RESPONSE, 400),
        (f"{GRAPHQL_RESPONSE};q=0.5, application/json", "application/json", 200),
        ("text/html", "application/json", 406),
        ("application/json;q=x;;,,", "application/json", 406),
    ]:
        response = await sample.post("{", accept=accept)
        assert (response.headers["content-type"].split(";")[0], response.status_code) == (media_type, status)
        assert list(response.json()) == ["errors"]


async def test_a_malformed_body_gets_a_400_that_names_the_cause(sample):
    for body, cause in [
        (b"", "not valid JSON"),
        (b"null", "JSON object"),
        (b"1", "JSON object"),
        (b'{"query": 1}', '"query"'),
        (b'{"query": "{item{id}}", "variables": []}', '"variables"'),
        (b'{"query": "{item{id}}", "operationName": 1}', '"operationName"'),
        (b'[{"query": "{item{id}}"}]', "Batched"),
        (b'{"query": "\xff"}', "UTF-8"),
        (rb'{"query": "{item{id}}", "variables": {"v": "\ud800"}}', "UTF-8"),
        (b'{"query": "{item{id}}", "variables": {"v": NaN}}', "NaN"),
    ]:
        response = await sample.post_raw(body)
        assert (response.status_code, code_of(response.json()["errors"])) == (400, "INVALID_INPUT")
        assert cause in response.json()["errors"][0]["message"]


async def test_only_json_bodies_are_read(sample):
    for content_type in ["", "text/plain", "multipart/form-data; boundary=x", ";;="]:
        assert (await sample.post_raw(b'{"query": "{item{id}}"}', content_type)).status_code == 415


async def test_json_numbers_keep_every_digit(sample):
    for number in ["123456789012345.123456", "0.10", "12345678901234567890123", "7"]:
        query = "query($a: Decimal!, $j: JSON!) { amount(value: $a) echo(value: $j) }"
        response = await sample.post_raw(
            f'{{"query": "{query}", "variables": {{"a": {number}, "j": {number}}}}}'
        )
        assert response.text == f'{{"data":{{"amount":"{number}","echo":{number}}}}}'


async def test_errors_with_a_code_reach_the_client(sample):
    for how, code, words in [
        ("refusal", "NOT_FOUND", "Batch 7"),
        ("coded", "DELETED", "deleted"),
        ("outage", "UNAVAILABLE", "Try again"),
    ]:
        result = await sample.ask(f'{{ fail(how: "{how}") item {{ id }} }}')
        assert result["data"] == {"fail": None, "item": {"id": 1}}
        assert (code_of(result["errors"]), result["errors"][0]["path"]) == (code, ["fail"])
        assert words in result["errors"][0]["message"]


async def test_other_errors_are_logged_and_masked(sample):
    counts = counting("internal_errors"), counting("http_errors", status="500")
    with capture_logs() as logs:
        responses = [
            await sample.post('{ fail(how: "bug") }'),
            await sample.post('{ fail(how: "uncoded") }'),
            await sample.http.get("/own?fail=bug"),
        ]
    for response in responses:
        assert "secret" not in response.text
        extensions = response.json()["errors"][0]["extensions"]
        assert extensions == {"code": "INTERNAL", "requestId": response.headers["x-request-id"]}
    assert ["secret" in str(line["exc_info"]) for line in logs if "exc_info" in line] == [True] * 3
    assert [count() for count in counts] == [3, 1]


async def test_mistakes_in_the_query_or_variables_are_not_masked(sample):
    for query, variables, words in [
        ("{ item {", {}, "Syntax Error"),
        ("{ item { nope } }", {}, "Cannot query field 'nope'"),
        ("{ ...A } fragment A on Query { ...A }", {}, "within itself"),
        ("{ echo(value: 99999999999999999999999) }", {}, "as a variable"),
        ("query A { __typename } query B { __typename }", {}, "operationName"),
        ("query($n: Int!) { item { plain(size: $n) { id } } }", {"n": "x"}, "$n"),
        ("query($a: Decimal!) { amount(value: $a) }", {"a": "x"}, "$a"),
        ("query($n: Int = 1) { item { plain(size: $n) { id } } }", {"n": None}, "size"),
        ("query($n: Int = 1) { item { items(first: $n) { nodes { id } } } }", {"n": None}, "first"),
    ]:
        errors = (await sample.ask(query, **variables))["errors"]
        assert code_of(errors) == "INVALID_INPUT"
        assert words in errors[0]["message"]


async def test_every_route_needs_a_bearer_token(sample):
    assert (await sample.http.get("/own")).text == "north"
    for path in ["/own", "/graphql?query={__typename}"]:
        for authorization in [b"", b"Bearer", b"Bearer nobody", b"Basic north", b"Bearer \xff"]:
            response = await sample.http.get(path, headers={b"authorization": authorization})
            assert (response.status_code, response.headers["www-authenticate"]) == (401, "Bearer")
            assert code_of(response.json()["errors"]) == "UNAUTHENTICATED"


async def test_an_outage_is_a_503_and_a_refusal_has_its_status(sample):
    assert (await sample.http.get("/own?fail=refusal")).status_code == 404
    from_route = await sample.http.get("/own?fail=outage")
    sample.world.lookup_failure = "outage"
    for response in [from_route, await sample.post("{ __typename }")]:
        assert (response.status_code, code_of(response.json()["errors"])) == (503, "UNAVAILABLE")
        assert int(response.headers["retry-after"]) > 0


async def test_a_request_is_logged_once_without_its_token_or_query_string(sample):
    with capture_logs() as logs:
        await sample.http.get("/graphql", params={"query": '{ echo(value: "private") }'})
    (line,) = logs
    assert (line["method"], line["path"], line["status"]) == ("GET", "/graphql", 200)
    assert "private" not in str(line) and "north" not in str(line)


@pytest.mark.parametrize("transport_settings", [{}, {"allowed_origins": ("https://App.example/",)}])
async def test_cors_allows_only_the_listed_origins(sample, transport_settings):
    for origin, allowed in [
        ("https://app.example", bool(transport_settings)),
        ("https://other.example", False),
    ]:
        headers = {
            "origin": origin,
            "access-control-request-method": "POST",
            "access-control-request-headers": "authorization,content-type",
        }
        refusals = counting("http_errors", status="403")
        with capture_logs() as log:
            response = await sample.http.options("/graphql", headers=headers)
        assert (response.headers.get("access-control-allow-origin") == origin) is allowed
        assert refusals() == (not allowed)
        if not allowed:
            (hint,) = [line["hint"] for line in log if line["event"] == "origin_refused"]
            assert response.json()["errors"][0]["message"] == hint
            assert origin in hint and "BATCHWRIGHT_ALLOWED_ORIGINS" in hint
