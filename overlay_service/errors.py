"""The one kind of error that users see."""


class InputError(Exception):
    """Something the user can put right. The message names the cause and the fix."""
