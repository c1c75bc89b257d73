import re

from cli.settings import PREFIX, Settings
from tests.support.repository import ROOT


def test_the_deployment_guide_lists_every_setting():
    guide = (ROOT / "docs/deployment.md").read_text()
    listed = set(re.findall(r"^\| `([A-Z_]+)` \|", guide, re.MULTILINE))
    assert listed == {name.upper() for name in Settings.model_fields}
    assert PREFIX in guide
