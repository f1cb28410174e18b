"""The text of documents. Office formats and PDF need markitdown, which is optional and slow to import."""

import posixpath
import zipfile
from contextlib import suppress
from functools import lru_cache
from importlib import import_module
from io import BytesIO

from benchmark.simulation import ToolError

_CONVERTERS = {".pdf": "PdfConverter", ".docx": "DocxConverter", ".xlsx": "XlsxConverter", ".pptx": "PptxConverter"}
MAX_UNPACKED_BYTES = 50 * 2**20
"""Of an Office document, which is a zip file."""


def text_of(path: str, content: bytes) -> str:
    if not content:
        raise ToolError("format_error", f"{path} is empty.", remediation="There is nothing to read in it.")
    extension = posixpath.splitext(path)[1].lower()
    if extension in _CONVERTERS and _unpacked_bytes(content) > MAX_UNPACKED_BYTES:
        raise ToolError(
            "validation_error",
            f"{path} unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB.",
            remediation="Tell the user that it is too large to read.",
            status=413,
        )
    try:
        return _converted(extension, content) if extension in _CONVERTERS else content.decode("utf-8-sig")
    except ImportError:
        raise ToolError(
            "unavailable",
            f"{extension} files cannot be read here, because markitdown or its reader for them is not installed.",
            remediation="Whoever runs this scenario can install it: pip install 'rehearsal[documents]'.",
        ) from None
    except ValueError:
        raise ToolError(
            "format_error",
            f"{path} is damaged, or is not a kind of document that can be read.",
            remediation="Only text, PDF, Word and Excel files can be read.",
        ) from None


def _unpacked_bytes(content: bytes) -> int:
    with suppress(zipfile.BadZipFile, ValueError, NotImplementedError):
        return sum(member.file_size for member in zipfile.ZipFile(BytesIO(content)).infolist())
    return 0


@lru_cache(maxsize=32)
def _converted(extension: str, content: bytes) -> str:
    # One named converter is used, not markitdown's front door, which guesses types and can fetch addresses.
    markitdown = import_module("markitdown")
    converter = getattr(import_module("markitdown.converters"), _CONVERTERS[extension])()
    try:
        document = converter.convert(BytesIO(content), markitdown.StreamInfo(extension=extension))
    except markitdown.MissingDependencyException as error:
        raise ImportError(extension) from error
    except Exception as error:  # Each parser has exceptions of its own for a damaged file.
        raise ValueError(extension) from error
    return f"# {document.title}\n\n{document.markdown}" if document.title else str(document.markdown)
