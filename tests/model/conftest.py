"""So that a difference from the model is shown in full."""

import pytest

_STEPS = (f"steps.{name}_steps" for name in ("batch", "order", "stock", "submit"))

pytest.register_assert_rewrite(*(f"tests.model.{name}" for name in ("comparison", "laws", *_STEPS)))
