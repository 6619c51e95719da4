"""The site's storage for pictures, and the names that they have there."""

from __future__ import annotations

import secrets

from django.core.files.storage import FileSystemStorage, Storage, storages
from django.db import connections
from django.urls import get_script_prefix
from django.utils.crypto import salted_hmac

from teachers_aid.conf import get_config
from teachers_aid.pictures.links import FILE_ADDRESS, FOLDER, Shown
from teachers_aid.translation import gettext as _


def get_storage() -> Storage:
    """Ask obstacle() first."""
    return storages[get_config().PICTURE_STORAGE or "default"]


def is_switched_off() -> bool:
    return get_config().PICTURE_STORAGE is None


def in_place_of(picture: Shown) -> str:
    """What learners get where a picture cannot be shown."""
    return picture.placeholder if is_switched_off() else ""


def obstacle() -> str:
    """Why a link to a new picture would not work on this site, or nothing."""
    if is_switched_off():
        return _("The site’s PICTURE_STORAGE is None.")
    name = f"{FOLDER}/{'0' * 8}/{'0' * 32}-{'0' * 32}.png"
    try:
        storage = get_storage()
        address, again = storage.url(name), storage.url(name)
    except Exception as error:  # A storage is the host's code, and may raise anything.
        return _("The site’s PICTURE_STORAGE gives no addresses: %r.") % error
    if isinstance(storage, FileSystemStorage) and (
        not storage.base_location or storage.base_url in ("/", get_script_prefix())
    ):
        return _("The site has no place for pictures: it must set MEDIA_ROOT and MEDIA_URL.")
    if address != again or "?" in address:
        return _(
            "The addresses of the site’s files are signed, and would expire: its PICTURE_STORAGE "
            "must name a storage whose addresses last."
        )
    if not FILE_ADDRESS.fullmatch(address):
        return _("The site’s PICTURE_STORAGE must give full addresses that end in the file’s name.")
    return ""


def folder(database: str) -> str:
    """Each site has its own, so that a copy which shares the storage prunes none of our files."""
    name = str(connections[database].settings_dict["NAME"])
    return f"{FOLDER}/{salted_hmac(__name__, name, algorithm='sha256').hexdigest()[:8]}"


class Names:
    """Unguessable names for the files of one apply. They share a lock, which each of them tells."""

    def __init__(self, database: str) -> None:
        self._folder, self._start = folder(database), secrets.token_hex(1)
        self.lock = lock_of(self._start)

    def new(self, key: str, extension: str) -> str:
        return f"{self._folder}/{self._start}{secrets.token_hex(15)}-{key}.{extension}"


def lock_of(file_name: str) -> str:
    """What an apply holds from before it writes the file until its rows are committed."""
    return f"pictures {file_name[:2]}"
