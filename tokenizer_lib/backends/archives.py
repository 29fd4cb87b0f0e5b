"""A tokenizer of several files travels as one ZIP archive."""

import io
import zipfile
from pathlib import PurePosixPath

from tokenizer_lib.errors import LoadError, reported_as
from tokenizer_lib.limits import MAX_UPLOAD_BYTES, check_limit
from tokenizer_lib.recipes import Files, is_tokenizer_file


def packed(files: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.contents.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def unpacked(files: Files) -> Files:
    """The tokenizer files within a lone archive, from any folder in it. Others pass unchanged."""
    if len(files.contents) != 1:
        return files
    ((name, content),) = files.contents.items()
    if not name.lower().endswith(".zip"):
        return files
    with (
        reported_as(LoadError, f"{name} is not a whole ZIP archive"),
        zipfile.ZipFile(io.BytesIO(content)) as archive,
    ):
        members = {}
        for member in archive.infolist():
            bare = PurePosixPath(member.filename).name
            if bare in members:
                raise LoadError(f"{name} holds {bare} twice. Pack one tokenizer alone.")
            # macOS packs a hidden twin of every file.
            if is_tokenizer_file(bare) and not bare.startswith("."):
                members[bare] = member
        size = sum(member.file_size for member in members.values())
        check_limit(size, MAX_UPLOAD_BYTES, f"Unpacked, {name}", "bytes")
        return Files({bare: archive.open(m).read(m.file_size) for bare, m in members.items()})
