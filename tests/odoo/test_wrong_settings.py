"""A wrong setting ends the round with a message that says where to look."""


async def test_each_is_named(site, odoo, client):
    for setting, value, message in (
        ("ODOO_API_KEY", "wrong", "Odoo answered HTTP 401"),
        ("ODOO_DATABASE", "wrong", "Odoo did not answer (HTTP 404)"),
        ("ODOO_URL", site.url, "Odoo did not answer"),
        ("ODOO_URL", "http://127.0.0.1:port", "Odoo is out of reach: Invalid port"),
        ("BATCHWRIGHT_API_KEY", "wrong", "Batchwright says: The credential"),
        ("BATCHWRIGHT_URL", odoo.url, "Batchwright did not answer"),
    ):
        assert message in await client.run(exit_code=1, **{setting: value})
    assert "BILL is not for sales" in await client.run("--journal", "BILL", exit_code=1)
    assert "1 to 5 characters" in await client.run("--journal", "BATCHWRIGHT", exit_code=2)
