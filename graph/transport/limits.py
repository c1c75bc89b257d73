"""The bounds on what one caller can ask of one API process."""

# One request body or WebSocket message.
MESSAGE_MEGABYTES = 16
MESSAGE_BYTES = MESSAGE_MEGABYTES * 1024 * 1024
JSON_NESTING = 64
JSON_VALUES = 1_000_000
JSON_OBJECTS = 125_000  # The largest valid input has 50,000 picks and 50,000 seen lines.
NUMBER_CHARACTERS = 100

# The text of one query. Selections and aliases are counted with every fragment written out.
QUERY_CHARACTERS = 500_000
QUERY_TOKENS = 20_000
DEPTH = 15
SELECTIONS = 2_000
ALIASES = 200

# One result. A node is an object in a list.
NODES = 200_000
RESULT_FIELDS = 4_000_000
RESULT_MEGABYTES = 64
RESULT_ERRORS = 100

# All of one operation's waits for batches. A proxy commonly gives up after 60.
WAITING_SECONDS = 30

# One credential. Operations past RUNNING_OPERATIONS wait. Anything past the other limits is refused.
REQUESTS_PER_SECOND = 5_000
SUBSCRIPTIONS = 5_000
RUNNING_OPERATIONS = 8
OPERATIONS_PER_SOCKET = 5_000
