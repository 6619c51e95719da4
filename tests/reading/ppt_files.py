"""A PowerPoint 97-2003 file, from the records that [MS-PPT] and [MS-CFB] lay down."""

from struct import pack

_SECTOR, _END, _FREE = 512, 0xFFFFFFFE, 0xFFFFFFFF


def _atom(kind, data, version=0):
    return pack("<HHI", version, kind, len(data)) + data


def _container(kind, *children):
    return _atom(kind, b"".join(children), 0xF)


def _text(role, text):
    atoms = _atom(3999, pack("<I", role)), _atom(4000, text.encode("utf-16-le"))
    return _container(0xF004, _container(0xF00D, *atoms))


def old_deck(*slides):
    """A slide is (title, body, is hidden)."""
    outline = (_atom(1011, pack("<5I", n + 2, 4, 0, n + 256, 0)) for n in range(len(slides)))
    stream = _container(1000, _atom(1001, bytes(40), 1), _container(4080, *outline))
    offsets = [0]
    for title, body, hidden in slides:
        offsets.append(len(stream))
        shapes = _container(0xF003, _text(0, title), _text(1, body))
        drawing = _container(1036, _container(0xF002, shapes))
        show = _atom(1017, pack("<iIBBHI", 0, 0, 0, 0, 4 * hidden, 0))
        stream += _container(1006, _atom(1007, bytes(24), 2), show, drawing)
    directory = len(stream)
    stream += _atom(6002, pack(f"<{len(offsets) + 1}I", len(offsets) << 20 | 1, *offsets))
    user = _atom(4086, pack("<3I2H2BH", 20, 0xE391C05F, len(stream), 0, 0x3F4, 3, 0, 0))
    stream += _atom(4085, pack("<IHBB4I2H", 256, 0, 0, 3, 0, directory, 1, len(offsets), 1, 0))
    return _compound_file(user, stream)


def _entry(name, kind, sibling, child, start, size):
    name = f"{name}\0".encode("utf-16-le")
    return pack("<64sHBB3I36xIQ", name, len(name), kind, 1, _FREE, sibling, child, start, size)


def _compound_file(user, document):
    """One sector of allocations, one of names, and eight for each stream."""
    size = 8 * _SECTOR
    chains = [0xFFFFFFFD, _END, *range(3, 10), _END, *range(11, 18), _END]
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + pack(
        "<16x5H6x10I", 0x3E, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, size, _END, 0, _END, 0, 0
    )
    names = (
        _entry("Root Entry", 5, _FREE, 1, _END, 0)
        + _entry("Current User", 2, 2, _FREE, 2, size)
        + _entry("PowerPoint Document", 2, _FREE, _FREE, 10, size)
    )
    return (
        header.ljust(_SECTOR, b"\xff")
        + pack("<18I", *chains).ljust(_SECTOR, b"\xff")
        + names.ljust(_SECTOR, b"\0")
        + user.ljust(size, b"\0")
        + document.ljust(size, b"\0")
    )
