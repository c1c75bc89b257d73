"""Commands, settings and the embedded servers. Wires the other packages together."""
