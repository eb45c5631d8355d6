"""`svmref vectors FOLDER`."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from svmref.cli import DONE
from svmref.cli.output import plain, write_file
from svmref.errors import BadInput
from svmref.testing.cases import SCHEMA, VECTORS, Case, vectors


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder", metavar="FOLDER", help="it is made if need be, and no file in it is replaced"
    )


def run(args: Namespace) -> int:
    folder = Path(args.folder)
    cases = vectors()
    files = {folder / source.name: source.read_bytes() for source in (VECTORS, SCHEMA)}
    for case in cases:
        files |= {folder / "libsvm" / name: text.encode() for name, text in libsvm_files(case).items()}
    for path in folder, folder / "libsvm":
        if os.path.lexists(path) and not path.is_dir():
            raise BadInput(f"{path} is there already, and is not a folder")
    for path, content in files.items():
        if os.path.lexists(path) and not (path.is_file() and path.read_bytes() == content):
            raise BadInput(f"{path} is there already, with other content; remove it or choose another folder")
    (folder / "libsvm").mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        if not path.exists():
            write_file(path, content)
    print(f"{len(cases)} vectors in {plain(folder)}: vectors.json, schema.json and libsvm/")
    return DONE


def libsvm_files(case: Case) -> dict[str, str]:
    """Zeros are written out, so that every reader finds the same number of features."""
    given = case.statement
    lines = []
    for i, (label, row) in enumerate(zip(given["y"], given["X"], strict=True), 1):
        entries = [f"0:{i}"] if given["kernel"] == "precomputed" else []
        entries += [f"{j}:{value!r}" for j, value in enumerate(row, 1)]
        lines.append(f"{label:+d} {' '.join(entries)}\n")
    files = {f"{case.id}.txt": "".join(lines)}
    if case.weighted:
        files[f"{case.id}.weights"] = "".join(f"{weight!r}\n" for weight in given["sample_weight"])
    return files
