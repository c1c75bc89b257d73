"""What the tests of tokens share."""


async def status(client):
    query = {"query": "{ viewer { role } }"}
    return (await client.site.http.post("/graphql", json=query, headers=client.headers)).status_code
