"""So that a difference from the model is shown in full."""

import pytest

_ASSERTING = "batch_steps", "comparison", "laws", "order_steps", "stock_steps", "submit_steps"

pytest.register_assert_rewrite(*(f"tests.model.{name}" for name in _ASSERTING))
