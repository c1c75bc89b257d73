"""So that a difference from the model is shown in full."""

import pytest

pytest.register_assert_rewrite("tests.model.batch_steps", "tests.model.comparison", "tests.model.order_steps")
