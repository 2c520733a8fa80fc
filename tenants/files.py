"""Whole files in Django's storage, which may be a folder or a bucket."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.core.files.base import ContentFile, File
from django.core.files.storage import default_storage


class StorageError(OSError):
    pass


def read(name: str) -> bytes:
    with opened(name) as file:
        return file.read()


@contextmanager
def opened(name: str) -> Iterator["File[bytes]"]:
    """For a bucket, its `fileno` is that of a temporary copy."""
    with _one_error(name), default_storage.open(name) as file:
        yield file


def write(name: str, content: bytes) -> None:
    with _one_error(name):
        default_storage.save(name, ContentFile(content))


def listing(folder: str) -> tuple[list[str], list[str]]:
    """The full names of the folders and files in `folder`."""
    with _one_error(folder), suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        return [f"{folder}/{name}" for name in folders], [f"{folder}/{name}" for name in files]
    return [], []


def walk(folder: str) -> Iterator[str]:
    folders, files = listing(folder)
    yield from files
    for inner in folders:
        yield from walk(inner)


def worth_copying(folder: str) -> Iterator[str]:
    """Every file below `folder` but for uploads that await their import, which may still hold customers' names."""
    return (name for name in walk(folder) if "/imports/" not in name)


def delete(name: str) -> None:
    with _one_error(name):
        default_storage.delete(name)


def delete_folder(folder: str) -> None:
    folders, files = listing(folder)
    for inner in folders:
        delete_folder(inner)
    for name in [*files, folder]:
        delete(name)


@contextmanager
def _one_error(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each backend raises its own
        raise StorageError(f"Storage failed on {name}: {error}") from error
