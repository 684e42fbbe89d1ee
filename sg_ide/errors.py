"""The error that entry points show to the user."""


class SgError(Exception):
    """A refusal or failure whose message names the cause and, where there is one, the fix."""
