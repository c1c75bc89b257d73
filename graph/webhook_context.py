"""The context that the webhook resolvers need."""

from db.database import Database
from domain.access.caller import Caller
from domain.webhooks.addresses import Networks
from graph.context import Context
from graph.live import Hub


class WebhookContext(Context):
    """Also knows the private networks that the operator has opened to webhooks."""

    def __init__(self, db: Database, hub: Hub, allowed_networks: Networks, caller: Caller) -> None:
        super().__init__(db, hub, caller)
        self.allowed_networks = allowed_networks
