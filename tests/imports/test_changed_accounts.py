"""An import of accounts lists what it changes."""

from tests.imports.uploading import upload

COMPANY = [("set", "company=ACME")]


async def test_each_changed_account_is_listed_also_in_a_dry_run(api):
    header = "code,email,paymentDays\n"
    await upload(api, f"{header}A,a@a.example,\nB,b@b.example,7\n", to="accounts", constants=COMPANY)
    later = f"{header}A,new@a.example,0\nB,b@b.example,7\nC,c@c.example,\n"

    for query in ([("dryRun", "true")], []):
        _, report = await upload(api, later, *query, to="accounts", constants=COMPANY)

        (change,) = report.changes
        assert (change.document, change.currency) == ("A", None)
        assert change.moves == {
            "email": {"before": "a@a.example", "after": "new@a.example"},
            "paymentDays": {"before": "", "after": "0"},
        }
