"""From sources and quantities to a target document. All of it is pure."""
