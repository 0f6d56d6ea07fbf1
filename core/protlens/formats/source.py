"""A user's file as blocks of whole lines, gzipped or not, read once from start to end."""

import io
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from isal import igzip, isal_zlib

from protlens.errors import InputError
from protlens.formats import limits

Source = Path | BinaryIO
GZIP_ERRORS: tuple[Any, ...] = (igzip.BadGzipFile, EOFError, isal_zlib.error)


class Block(NamedTuple):
    line: int  # the number of its first line
    lines: int
    text: str  # every line ends in "\n"


def name_of(source: Source) -> str:
    return Path(str(getattr(source, "name", "the input"))).name


def error_at(file: str, line: int, message: str) -> InputError:
    return InputError(f"{file}, line {line}: {message}")


def quoted(text: str) -> str:
    """A user's text, short enough for a message."""
    return repr(text if len(text) <= 40 else f"{text[:37]}...")


@contextmanager
def unpacked(source: Source) -> Iterator[io.BufferedReader]:
    """The file's bytes. Failures to read them, within the block too, become plain messages."""
    file = name_of(source)
    try:
        with ExitStack() as stack:
            raw: Any = (
                stack.enter_context(source.open("rb")) if isinstance(source, Path) else source
            )
            stream = io.BufferedReader(raw)
            stack.callback(stream.detach)  # the caller's stream stays open
            gzipped = stream.peek(2).startswith(b"\x1f\x8b")
            yield stack.enter_context(igzip.open(stream)) if gzipped else stream
    except UnicodeDecodeError as error:
        raise InputError(
            f"{file} is not UTF-8 text. Save it with UTF-8 encoding ('CSV UTF-8' in Excel)."
        ) from error
    except (OSError, *GZIP_ERRORS) as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"Cannot read {error.filename or file}: {error.strerror}.") from error
        raise InputError(f"{file} is damaged or cut short ({error}). Get it again.") from error


def blocks(source: Source, size: int = 1 << 20) -> Iterator[Block]:
    with unpacked(source) as stream:
        yield from blocks_of(stream, name_of(source), size)


def blocks_of(stream: BinaryIO, file: str, size: int) -> Iterator[Block]:
    """Blocks of about ``size`` characters."""
    reader = io.TextIOWrapper(stream, encoding="utf-8-sig")
    line = 1
    try:
        while text := reader.read(size):
            rest = "" if text.endswith("\n") else reader.readline(limits.LINE)
            if len(rest) == limits.LINE:
                at = line + text.count("\n")
                raise error_at(file, at, f"longer than the limit of {limits.LINE:,} characters.")
            text += rest if (rest or text).endswith("\n") else f"{rest}\n"
            if "\0" in text:
                at = line + text.count("\n", 0, text.index("\0"))
                raise error_at(file, at, "a NUL byte, so this is not UTF-8 text. Save it as UTF-8.")
            count = text.count("\n")
            yield Block(line, count, text)
            line += count
    finally:
        with suppress(ValueError):  # closed already
            reader.detach()
