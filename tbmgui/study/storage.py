"""The .tbm file: a zip of JSON and Parquet. Nothing in it is executed."""

import json
import zlib
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from tbmgui import __version__
from tbmgui.basics.files import replacing
from tbmgui.basics.language import _
from tbmgui.basics.problems import Refusal
from tbmgui.basics.progress import Progress, part, silent
from tbmgui.basics.records import Shelf
from tbmgui.study.contents import Contents

FORMAT = 1
MOST_JSON_BYTES = 200_000_000
MOST_CELLS = 2_000_000_000  # in all its tables; a gigabyte of Parquet can unpack to far more
_CELLS_AT_ONCE = 1_000_000  # between two looks for Cancel

# What zip, JSON, Parquet and the records' validation raise on bytes that were altered.
_DAMAGE = (
    BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    pa.ArrowException,
    OSError,
    ValueError,
    LookupError,
    TypeError,
)


def write_study(contents: Contents, path: Path, progress: Progress = silent) -> None:
    shelf = Shelf()
    text = contents.model_dump_json(context=shelf, indent=1)
    with replacing(path) as draft, ZipFile(draft, "w") as archive:
        header = {"format": FORMAT, "program": f"tbmgui {__version__}"}
        archive.writestr(ZipInfo("format.json"), json.dumps(header))
        archive.writestr(ZipInfo("study.json"), text, ZIP_DEFLATED)
        for done, (name, frame) in enumerate(shelf.frames.items()):
            share = part(progress, done / len(shelf.frames), (done + 1) / len(shelf.frames))
            archive.writestr(ZipInfo(f"tables/{name}.parquet"), _parquet(frame, share), ZIP_STORED)


def _parquet(frame: pd.DataFrame, progress: Progress) -> memoryview:
    progress(0, _("Saving"))
    packed, table = pa.BufferOutputStream(), pa.Table.from_pandas(frame, nthreads=1)
    rows = max(_CELLS_AT_ONCE // max(table.num_columns, 1), 1)
    with pq.ParquetWriter(packed, table.schema, compression="zstd", use_dictionary=False) as writer:
        for start in range(0, len(table) or 1, rows):
            writer.write_table(table.slice(start, rows))
            progress(min((start + rows) / (len(table) or 1), 1), _("Saving"))
    return memoryview(packed.getvalue())


def read_study(path: Path, progress: Progress = silent) -> Contents:
    try:
        file = path.open("rb")
    except OSError as error:
        message = _("Cannot open {path}: {cause}.")
        raise Refusal(message.format(path=path, cause=error.strerror)) from error
    try:
        with file, ZipFile(file) as archive:
            return _contents(archive, path, progress)
    except Refusal:
        raise
    except _DAMAGE as error:
        message = _("{path} is damaged, or is not a tbmgui study. It was left as it is.")
        raise Refusal(message.format(path=path)) from error


def _contents(archive: ZipFile, path: Path, progress: Progress) -> Contents:
    too_large = Refusal(_("{path} is larger than a study can be.").format(path=path))
    packed = [member for member in archive.infolist() if member.compress_type != ZIP_STORED]
    if sum(member.file_size for member in packed) > MOST_JSON_BYTES:
        raise too_large
    version = json.loads(archive.read("format.json"))["format"]
    if version > FORMAT:
        raise Refusal(
            _(
                "{path} was saved by a newer tbmgui (format {theirs}; this one reads up to {ours})."
                " Update the program to open it."
            ).format(path=path, theirs=version, ours=FORMAT)
        )
    shelf, cells = Shelf(), 0
    names = [name for name in archive.namelist() if name.endswith(".parquet")]
    for done, name in enumerate(names):
        progress(done / len(names), _("Opening"))
        table = pq.ParquetFile(pa.BufferReader(archive.read(name)))
        cells += table.metadata.num_rows * table.metadata.num_columns
        if cells > MOST_CELLS:
            raise too_large
        batches = []
        for batch in table.iter_batches():
            progress(done / len(names), _("Opening"))
            batches.append(batch)
        whole = pa.Table.from_batches(batches, table.schema_arrow)
        shelf.frames[Path(name).stem] = whole.to_pandas()
    return Contents.model_validate_json(archive.read("study.json"), context=shelf)
