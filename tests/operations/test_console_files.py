"""How the console's files are served."""


async def test_the_console_is_served_under_a_strict_policy_and_only_from_its_folder(site):
    for path in ("/", "/console/main.js"):
        response = await site.http.get(path)
        policy = response.headers["content-security-policy"]
        assert response.status_code == 200 and response.headers["x-content-type-options"] == "nosniff"
        assert (
            "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
        )
        unchanged = await site.http.get(path, headers={"if-none-match": response.headers["etag"]})
        assert unchanged.status_code == 304
    for path in ("/console/%2e%2e/app.py", "/console//etc/passwd", "/console/ui", "/console/%00", "/nothing"):
        assert (await site.http.get(path)).status_code == 404
