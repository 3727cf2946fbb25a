"""Prints the labels of the README's examples and of the samples, to compare two environments.

It also imports every module, and uses the libraries that are only imported on demand.
"""

import pkgutil
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import thetamap.core as thetamap
from thetamap import gui, sample_data

SAMPLES = Path(sample_data.__file__).parent
# Probabilities are left out: their last digits depend on the versions of the numerical libraries.
COLUMNS = ["lemma", "class", "filler", "propbank", "role"]
ON_DEMAND = ["nltk.corpus.reader", "pgmpy.causal_discovery", "pgmpy.structure_score"]


def show(sentences):
    sentences = list(sentences)
    assert not [each.error for each in sentences if each.error]
    table = thetamap.to_dataframe(sentences)
    assert table.role.notna().any()
    print(table[COLUMNS].to_csv(index=False), end="")


def command(*words):
    subprocess.run([Path(sys.executable).with_name("thetamap"), *words], check=True)


show(thetamap.label_text("Farmers expect heavy showers."))
for name in "english.txt", "spanish.conllu", "catalan.conllu":
    show(thetamap.label_files(SAMPLES / name))
with tempfile.TemporaryDirectory() as folder:
    command("label", "--text", "She broke the vase with a hammer.", "-o", f"{folder}/vase.jsonl")
    show(thetamap.read(f"{folder}/vase.jsonl"))
    for extension in "bif", "svg":
        command("network", "give", "-o", f"{folder}/give.{extension}")

for package in thetamap, gui:
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        if ".training." not in module.name:  # These need the extras.
            import_module(module.name)
for name in ON_DEMAND:
    import_module(name)
