"""numpy's archives, as written by `np.savez(file, X=X, y=y)`."""

import io
import zipfile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmref.errors import BadInput, TooLarge
from svmref.formats.dataset import Dataset, Options, plain_labels
from svmref.formats.source import expansion_limit


def read_npz(raw: bytes, options: Options, is_test: bool = False) -> Dataset:
    """X, y and, if it is there, sample_weight. The options may name other arrays for the last two."""
    arrays = _arrays(raw)

    def take(name: str, dimensions: int, kinds: str) -> NDArray[Any]:
        if name not in arrays:
            raise BadInput(
                f"the archive has no array {name!r}, only {sorted(arrays)[:10]}; write it with "
                "np.savez(file, X=X, y=y), or save a spreadsheet as CSV"
            )
        array = arrays[name]
        if array.ndim != dimensions or array.dtype.kind not in kinds or not array.nbytes:
            wanted = "a matrix of numbers" if dimensions == 2 else "a vector of numbers"
            raise BadInput(f"array {name!r} holds {array.dtype} in shape {array.shape}; it must be {wanted}")
        if len(array) != len(arrays["X"]):
            raise BadInput(f"array {name!r} has {len(array)} rows, but X has {len(arrays['X'])}")
        if array.dtype.kind == "f" and not np.isfinite(array).all():
            row = np.argwhere(~np.isfinite(array))[0, 0] + 1
            raise BadInput(f"array {name!r} is not finite in row {row}")
        return array

    label: str | None = "y" if options.label is None else options.label
    weight = "sample_weight" if options.weight is None and "sample_weight" in arrays else options.weight
    if is_test:  # which needs neither
        label = label if label in arrays else None
        weight = weight if weight in arrays else None
    X = take("X", 2, "biuf")
    labels = None if label is None else plain_labels(take(label, 1, "biufU"))
    ignored = ", ".join(sorted(arrays.keys() - {"X", label, weight})[:10])
    roles = {"label": label, "features": "X", "weight": weight, "ignored": ignored}
    description = [f"{role}: array {name}" for role, name in roles.items() if name]
    return Dataset(X, labels, description, None if weight is None else take(weight, 1, "biuf"))


def _arrays(raw: bytes) -> dict[str, NDArray[Any]]:
    limit = expansion_limit(len(raw))
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            members = [member for member in archive.infolist() if member.filename.endswith(".npy")]
            if sum(member.file_size for member in members) <= limit:
                return {
                    member.filename[:-4]: np.lib.format.read_array(archive.open(member), allow_pickle=False)
                    for member in members
                }
    except Exception as error:  # zipfile and numpy raise a dozen kinds between them
        raise BadInput(f"cannot read the archive ({error})") from None
    raise TooLarge(f"its {len(raw):,} bytes expand beyond the limit of {limit // 2**20} MiB")
