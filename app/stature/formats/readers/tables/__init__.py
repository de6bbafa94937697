"""The general reader for delimited text, with a row per frame (wide) or per joint (long)."""

from dataclasses import replace

from stature.formats.capture import SUMMARY, Capture
from stature.formats.options import ReadOptions
from stature.formats.readers.tables.long import is_long, read_long
from stature.formats.readers.tables.table import parse_table
from stature.formats.readers.tables.wide import read_wide


def read_table(text: bytes, options: ReadOptions) -> Capture:
    table = parse_table(text)
    capture = read_long(table, options) if is_long(table) else read_wide(table, options)
    stated = replace(capture.stated, frame_rate=table.frame_rate)
    return replace(capture, stated=stated, dropped=capture.dropped | {SUMMARY: table.summary_rows})
