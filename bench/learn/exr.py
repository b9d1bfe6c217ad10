"""Reads the scanline EXR files that taa writes, uncompressed or ZIP, with numpy alone."""

import struct
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

ROWS_PER_CHUNK = {0: 1, 2: 1, 3: 16}
VALUE_TYPES = {1: "<f2", 2: "<f4"}


def text_at(data: bytes, start: int) -> tuple[str, int]:
    end = data.index(0, start)
    return data[start:end].decode(), end + 1


def inflate(chunk: bytes) -> bytes:
    deltas = np.frombuffer(zlib.decompress(chunk), np.uint8).copy()
    deltas[1:] -= 128
    return np.cumsum(deltas, dtype=np.uint8).reshape(2, -1).T.tobytes()


def read(path: Path, names: str) -> NDArray[np.float32]:
    """Return the channels with these one-letter names, as rows x columns x channels."""
    data = path.read_bytes()
    attributes = {}
    at = 8
    while data[at]:
        name, at = text_at(data, at)
        at = text_at(data, at)[1]
        (size,) = struct.unpack_from("<i", data, at)
        attributes[name] = data[at + 4 : at + 4 + size]
        at += 4 + size
    left, top, right, bottom = struct.unpack("<4i", attributes["dataWindow"])
    width, height = right - left + 1, bottom - top + 1

    fields = []
    channels, cursor = attributes["channels"], 0
    while channels[cursor]:
        name, cursor = text_at(channels, cursor)
        fields.append((name, VALUE_TYPES[channels[cursor]], (width,)))
        cursor += 16
    row = np.dtype(fields)

    rows = ROWS_PER_CHUNK[attributes["compression"][0]]
    chunks = []
    for offset in struct.unpack_from(f"<{-(-height // rows)}Q", data, at + 1):
        y, size = struct.unpack_from("<2i", data, offset)
        chunk = data[offset + 8 : offset + 8 + size]
        chunks.append(chunk if size == min(rows, bottom + 1 - y) * row.itemsize else inflate(chunk))
    picture = np.frombuffer(b"".join(chunks), row)
    return np.stack([picture[name] for name in names], -1).astype(np.float32)
