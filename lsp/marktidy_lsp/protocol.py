"""Everything in which marktidy departs from pygls' own handling of messages.

pygls reads on one thread and dispatches on another, through futures, which costs more than our
answers do. It also leaves some requests unanswered. Here the main thread reads a message, runs
its handler to the end and writes the answer, so requests are never reordered and none is left
to cancel. Handlers take the type that their parameter is annotated with, and return lsprotocol
objects or plain JSON values.
"""

import json
import os
import re
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, BinaryIO, get_type_hints

from cattrs import BaseValidationError, Converter, transform_error
from lsprotocol import types
from pygls import exceptions
from pygls.protocol import LanguageServerProtocol

from marktidy.errors import MarktidyError

# A frame that follows a damaged one starts in the middle of a line.
_CONTENT_LENGTH = re.compile(rb"content-length: *(\d{1,10})\s*$", re.IGNORECASE)
_MAX_FRAME_BYTES = 400_000_000

# Editors send these unasked, and would show an error for each one that was refused.
_UNASKED = frozenset(
    {
        types.TEXT_DOCUMENT_CODE_ACTION,
        types.TEXT_DOCUMENT_COMPLETION,
        types.TEXT_DOCUMENT_DOCUMENT_LINK,
        types.TEXT_DOCUMENT_DOCUMENT_SYMBOL,
        types.TEXT_DOCUMENT_HOVER,
        types.TEXT_DOCUMENT_FOLDING_RANGE,
        types.TEXT_DOCUMENT_ON_TYPE_FORMATTING,
        types.TEXT_DOCUMENT_WILL_SAVE_WAIT_UNTIL,
        "marktidy/place",
    }
)


class Protocol(LanguageServerProtocol):
    def __init__(self, server: Any, converter: Converter) -> None:
        super().__init__(server, converter)
        self.is_initialized = False
        # Whether the message being handled had bytes that are not UTF-8.
        self.is_garbled = False
        self.warn: Callable[[str], None] = server.warn_once
        self._encode = json.JSONEncoder(
            separators=(",", ":"), check_circular=False, default=self._serialize_message
        ).encode
        self._writing = threading.Lock()

    def _register_builtin_features(self) -> None:
        """Registers nothing: pygls' document store miscounts positions, and reads from disk."""

    def get_message_type(self, method: str) -> None:
        """Gives no type, so that the parameters of our own requests may be plain JSON too."""

    def serve(self, turn: Any) -> int:
        """Handles messages, each inside `with turn`, until the end. Returns the exit status."""
        # Whatever a library prints must not land between frames.
        self._output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        try:
            for body in _frames(sys.stdin.buffer):
                message = self._decode(body)
                if message is None:
                    continue
                if message.get("method") == types.EXIT:
                    break
                with turn:
                    self._receive(message)
        except (BrokenPipeError, KeyboardInterrupt):
            pass
        return 0 if self._shutdown else 1

    def notify(self, method: str, params: Any = None) -> None:
        self._send_data({"jsonrpc": "2.0", "method": method, "params": params})

    def structure(self, value: Any, kind: Any) -> Any:
        try:
            return self._converter.structure(value, kind)
        except Exception as error:
            problems = transform_error(error) if isinstance(error, BaseValidationError) else [error]
            raise exceptions.JsonRpcInvalidParams(f"invalid params: {problems[0]}") from error

    def call(self, handler: Callable[[Any], Any], params: Any) -> Any:
        kind = _parameter_type(handler)
        return handler(params if kind is Any else self.structure(params, kind))

    def _decode(self, body: bytes) -> dict[str, Any] | None:
        try:
            try:
                text, self.is_garbled = body.decode(), False
            except UnicodeDecodeError:
                text, self.is_garbled = body.decode(errors="replace"), True
            message = json.loads(text)
        except (ValueError, RecursionError, MemoryError):
            self._refuse(None, exceptions.JsonRpcParseError())
            return None
        if isinstance(message, dict):
            return message
        self._refuse(None, exceptions.JsonRpcInvalidRequest())
        return None

    def _receive(self, message: dict[str, Any]) -> None:
        method, identifier = message.get("method"), message.get("id")
        is_request = "id" in message
        try:
            if method is None and ("result" in message or "error" in message):
                is_request = False
                self._receive_response(identifier, message)
                return
            result = self._run(method, message.get("params"), is_request)
            if is_request:
                self._send_data({"jsonrpc": "2.0", "id": identifier, "result": result})
        except BrokenPipeError:
            raise
        except Exception as error:
            refusal = as_refusal(error)
            if is_request and not (isinstance(error, MarktidyError) and method in _UNASKED):
                self._refuse(identifier, refusal)
                return
            if not isinstance(error, exceptions.JsonRpcException):
                self.warn(refusal.message)
            if is_request:
                self._send_data({"jsonrpc": "2.0", "id": identifier, "result": None})

    def _run(self, method: object, params: Any, is_request: bool) -> Any:
        if not isinstance(method, str):
            raise exceptions.JsonRpcInvalidRequest("the message names no method")
        if self._shutdown:
            raise exceptions.JsonRpcInvalidRequest("the server has been shut down")
        if method == types.INITIALIZE and self.is_initialized:
            raise exceptions.JsonRpcInvalidRequest("the server is already initialized")
        if method != types.INITIALIZE and not self.is_initialized:
            raise exceptions.JsonRpcServerNotInitialized
        if method == types.SHUTDOWN:
            self._shutdown = True
            return None
        handler = self.fm.features.get(method)
        if handler is None:
            raise exceptions.JsonRpcMethodNotFound.of(method)
        result = self.call(handler, params)
        self.is_initialized = True
        return result

    def _receive_response(self, identifier: Any, message: dict[str, Any]) -> None:
        """Hands on the answer to a request of ours, as plain JSON. A refusal counts as None."""
        self._handle_response(identifier, message.get("result"))

    def _refuse(self, identifier: object, refusal: exceptions.JsonRpcException) -> None:
        error = {"code": refusal.code, "message": refusal.message}
        self._send_data({"jsonrpc": "2.0", "id": identifier, "error": error})

    def _send_data(self, data: Any) -> None:
        body = self._encode(data).encode()
        with self._writing:
            try:
                self._output.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
                self._output.flush()
            except OSError as error:
                # Windows tells of a closed pipe with another error.
                raise BrokenPipeError from error


def as_refusal(error: Exception) -> exceptions.JsonRpcException:
    """The error to send to the client. A fault of ours is also logged, on stderr."""
    if isinstance(error, exceptions.JsonRpcException):
        return error
    if isinstance(error, MarktidyError):
        return exceptions.JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed.value)
    if isinstance(error, MemoryError):
        return as_refusal(MarktidyError("the document needs more memory than there is"))
    traceback.print_exception(error)
    return exceptions.JsonRpcInternalError(f"internal error, see the server's log: {error!r}")


def _frames(stream: BinaryIO) -> Iterator[bytes]:
    length = None
    while line := stream.readline():
        if line.isspace() and length is not None:
            if length > _MAX_FRAME_BYTES:
                # Skipped in pieces, and answered as a frame that is not JSON.
                while length and (piece := stream.read(min(length, 1 << 20))):
                    length -= len(piece)
                length = 0
            yield stream.read(length)
            length = None
        elif found := _CONTENT_LENGTH.search(line):
            length = int(found[1])


@cache
def _parameter_type(handler: Callable[..., Any]) -> Any:
    function = getattr(handler, "func", handler)
    return [kind for name, kind in get_type_hints(function).items() if name != "return"][-1]
