"""Average a briefly trained model with the shipped one, which keeps more of what that knew.

python -m models.average locator (or: index, card, pattern)
"""

import argparse
from random import Random

import onnx
from onnx import numpy_helper

from models import train_locator, train_reader
from models.quantise import quantise
from models.training import RUNS, SHIPPED


def average(name: str, share: float) -> None:
    file = "locator.onnx" if name == "locator" else f"{name}-reader.onnx"
    model = onnx.load(RUNS / "trainable" / file)
    shipped = onnx.load(SHIPPED / file).graph.initializer
    for weight, other in zip(model.graph.initializer, shipped, strict=True):
        new, old = numpy_helper.to_array(weight), numpy_helper.to_array(other)
        if new.shape != old.shape:
            raise SystemExit(f"The two of {file} differ in design, at {weight.name}")
        if new.dtype.kind == "f":
            mean = (share * new.astype(float) + (1 - share) * old).astype(new.dtype)
            weight.CopyFrom(numpy_helper.from_array(mean, weight.name))
    (folder := RUNS / "averaged" / "trainable").mkdir(parents=True, exist_ok=True)
    onnx.save(model, folder / file)
    if name == "locator":
        examples = train_locator.examples(Random(0))
    else:
        examples = train_reader.examples(train_reader.shuffled(name, Random(0), 1))
    quantise(folder / file, folder.parent / file, examples)
    print(f"Wrote {folder.parent / file} and {folder / file}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=["locator", *train_reader.DESIGNS])
    parser.add_argument("--share", type=float, default=0.6, help="of the new weights")
    average(**vars(parser.parse_args()))
