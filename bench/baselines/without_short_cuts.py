"""The command line, with a schema that leaves its inputs and plain fields to Strawberry."""

from unittest.mock import patch

from cli.main import main
from graph.transport.execution import schema

with patch.object(schema, "_build_while_coercing"), patch.object(schema, "_plain_reader", return_value=None):
    main()
