"""Reading the events that users type: seeds, arguments and task files."""
