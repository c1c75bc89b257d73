"""A real Odoo 19 on loopback, with a PostgreSQL of its own. It has no cron, and can open no connection."""

import asyncio
import base64
import hashlib
import secrets
import subprocess
from pathlib import Path
from urllib.parse import parse_qs, urlparse

import httpx

from bench.baselines.odoo import ENVIRONMENT, HOME
from cli.embedded.postgres import NAME as ROLE
from tests.support.client import parse
from tests.support.site import eventually, free_port

TEMPLATE, DATABASE = "odoo_template", "odoo_test"


class OdooServer:
    def __init__(self, postgres, folder):
        self._postgres, self._folder, self._process = postgres, folder, None
        self.key, self._port = secrets.token_hex(20), free_port()
        self.url = f"http://127.0.0.1:{self._port}"
        headers = {"Authorization": f"Bearer {self.key}", "X-Odoo-Database": DATABASE}
        self.http = httpx.AsyncClient(base_url=self.url, headers=headers, timeout=600, trust_env=False)

    def make_database(self):
        """A fresh copy of a template that has the sales module, with an API key for its administrator."""
        self._sql(f"drop database if exists {DATABASE} with (force)")
        if not self._sql(f"select 1 from pg_database where datname = '{TEMPLATE}'"):
            self._sql(f"create database {DATABASE} template template0 encoding 'UTF8' lc_collate 'C'")
            assert self._launch("--init=sale_management", "--stop-after-init", "--no-http").wait() == 0
            self._sql(f"alter database {DATABASE} rename to {TEMPLATE}")
        self._sql(f"create database {DATABASE} template {TEMPLATE}")
        self._add_key("admin", self.key)

    async def new_user(self, login, *groups):
        """Returns the user's API key."""
        found = await self.find(
            "ir.model.data", "res_id", ("model", "=", "res.groups"), ("name", "in", groups)
        )
        await self.create(
            "res.users", {"name": login, "login": login, "group_ids": [g.res_id for g in found]}
        )
        self._add_key(login, key := secrets.token_hex(20))
        return key

    async def start(self):
        self._process = self._launch("--http-interface=127.0.0.1", f"--http-port={self._port}")

        async def answers():
            assert self._process.poll() is None, (self._folder / "odoo.log").read_text()
            await asyncio.sleep(0.5)
            try:
                return await self.call("res.users", "context_get")
            except httpx.TransportError:
                return None

        await eventually(answers, 300)

    def kill(self):
        self._process.kill()
        self._process.wait()

    async def call(self, model, method, /, **arguments):
        response = await self.http.post(f"/json/2/{model}/{method}", json=arguments)
        if response.is_error:
            raise Refused(response.json()["message"])
        return parse(response.text)

    async def find(self, model, fields, *domain):
        return await self.call(
            model, "search_read", domain=domain, fields=fields.split(), load="", order="id"
        )

    async def create(self, model, *values):
        return await self.call(model, "create", vals_list=values)

    def _add_key(self, login, key):
        self._sql(
            f"""insert into res_users_apikeys (name, user_id, index, key)
            select 'test', id, '{key[:8]}', '{_hashed(key)}' from res_users where login = '{login}'""",
            DATABASE,
        )

    def _launch(self, *options):
        (socket_folder,) = parse_qs(urlparse(self._postgres.url).query)["host"]
        command = [
            *(HOME / "venv/bin/python", Path(__file__).with_name("offline_odoo.py"), "--config=/dev/null"),
            *(f"--data-dir={self._folder}", f"--logfile={self._folder / 'odoo.log'}", "--max-cron-threads=0"),
            *(f"--db_host={socket_folder}", f"--db_user={ROLE}", f"--database={DATABASE}", *options),
        ]
        return subprocess.Popen(command, env=ENVIRONMENT)

    def _sql(self, statement, database=ROLE):
        url = self._postgres.url.replace(f"/{ROLE}?", f"/{database}?")
        return subprocess.check_output([self._postgres.binary("psql"), "-qAt", url, "-c", statement])


class Refused(Exception):
    pass


def _hashed(key, salt=b"salt", rounds=6_000):
    """As Odoo stores an API key."""
    parts = salt, hashlib.pbkdf2_hmac("sha512", key.encode(), salt, rounds)
    texts = (base64.b64encode(part, b"./").decode().rstrip("=") for part in parts)
    return "$".join(["$pbkdf2-sha512", str(rounds), *texts])
