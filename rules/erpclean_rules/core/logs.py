"""Standard loggers whose records are redacted before any handler receives them.

Log an exception that the program survives with `logger.exception`: the test suite fails on it.
"""

import logging
import re
import traceback
from collections.abc import Callable, Iterator

ROOT_LOGGER_NAMES = ("erpclean", "erpclean_rules")
REDACTED = "***"
# A notice URL may have its token in the user, host, path or query, so only the scheme is kept.
_URL = re.compile(r"(?<=\w://)\S+")
# Base classes from PEP 249 and SQLAlchemy. Their messages quote bound parameters and row values.
_DATABASE_ERROR_CLASS_NAMES = {"DatabaseError", "InterfaceError", "StatementError"}
_ERROR_CODE_ATTRIBUTES = ("sqlstate", "pgcode", "sqlite_errorname")

_redactors: set[Callable[[str], str]] = set()


def get_logger(module_name: str) -> logging.Logger:
    """Return the logger `module_name`, with the redaction filter attached."""
    logger = logging.getLogger(module_name)
    # A parent logger's filters do not apply to the records of its children.
    logger.addFilter(_redact_record)
    return logger


def register_redactor(redactor: Callable[[str], str]) -> None:
    """Apply `redactor` to the text of every later record in this process."""
    _redactors.add(redactor)


def _redact_record(record: logging.LogRecord) -> bool:
    record.msg, record.args = _redact_text(record.getMessage()), None
    if record.exc_info and (error := record.exc_info[1]):
        # `logging.Formatter` appends `exc_text`. No handler gets the exception object.
        record.exc_text = "\n".join(_format_exception_chain(error, set()))
    record.exc_info = None
    return True


def _redact_text(text: str) -> str:
    for redactor in tuple(_redactors):
        text = redactor(text)
    return _URL.sub(REDACTED, text)


def _format_exception_chain(error: BaseException, visited_ids: set[int]) -> Iterator[str]:
    """Yield the redacted tracebacks of `error` and its causes, the root cause first."""
    visited_ids.add(id(error))
    cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    members = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
    for inner_error in (cause, *members):
        if inner_error is not None and id(inner_error) not in visited_ids:
            yield from _format_exception_chain(inner_error, visited_ids)
            yield "\nThe exception above led to the following exception:\n"
    yield "Traceback (most recent call last):"
    # `traceback.format_tb` warns about the frames of a plugin file, which has no `__spec__`.
    frames = [
        (frame.f_code.co_filename, line_number, frame.f_code.co_name, None)
        for frame, line_number in traceback.walk_tb(error.__traceback__)
    ]
    yield _redact_text("".join(traceback.format_list(frames)) + _describe_exception(error))


def _describe_exception(error: BaseException) -> str:
    """Return the type and message of `error`; for a database error, its code and SQL instead."""
    error_type = type(error)
    if _DATABASE_ERROR_CLASS_NAMES.isdisjoint(base.__name__ for base in error_type.__mro__):
        return "".join(traceback.format_exception_only(error)).rstrip()
    codes = [getattr(error, name, None) for name in _ERROR_CODE_ATTRIBUTES]
    codes += [argument for argument in error.args[:1] if isinstance(argument, int)]
    parts = [f"{error_type.__module__}.{error_type.__qualname__}: {REDACTED}"]
    parts += [f"[code: {code}]" for code in codes if code]
    if statement := getattr(error, "statement", None):
        parts.append(f"[SQL: {statement}]")
    return " ".join(parts)
