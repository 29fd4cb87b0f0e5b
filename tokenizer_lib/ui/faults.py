"""What happens when the playground itself is at fault."""

import logging
import traceback


def report_fault(error: Exception) -> str:
    """Log where it happened but not its message, which may quote a visitor's text."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("tokenizer_playground").error("%s\n%s", type(error).__name__, frames)
    return (
        f"The playground hit a fault of its own ({type(error).__name__}). Your text is kept, and "
        "the server's log says where it happened."
    )
