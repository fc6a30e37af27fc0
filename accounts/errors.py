"""The one error that every layer raises for bad input, so it lives in the lowest."""


class InputError(ValueError):
    """Input that was refused. The message is written for the person who gave it."""
