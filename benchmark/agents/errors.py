"""Why a model gave no reply. Only running out of context counts against the agent."""


class ModelError(Exception):
    """`status` is the HTTP status, if a server answered. The message never holds the key."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class BadKey(ModelError):
    """The key is missing, wrong, barred or out of credit. No other call will do better."""


class ContextOverflow(ModelError):
    """The conversation no longer fits the model."""


class Rejected(ModelError):
    """The server refused the request for what it holds, such as an unknown model or parameter."""


class GaveUp(ModelError):
    """Every attempt met a transport fault."""
