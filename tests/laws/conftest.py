"""So that a broken law is shown in full."""

import pytest

pytest.register_assert_rewrite("tests.laws.showing", "tests.laws.trade")
