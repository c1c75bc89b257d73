"""What things mean and what happens to them. Each folder imports only those below it:

unattended, batches, exchange, rendering, conversions, documents, foundation, basics
"""
