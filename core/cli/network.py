"""The command that saves a verb's network."""

from pathlib import Path

import click

from thetamap.core.cli._shared import MODEL, output_option
from thetamap.core.errors import InputError


@click.command()
@click.argument("verb")
@output_option("A .bif, .xmlbif, .bifxml, .net, .svg, .pdf or .png.")
@click.option("--text", metavar="SENTENCE", help="The network that labels the verb in this text.")
@MODEL
def network(verb: str, output: Path, text: str | None, model: Path | None) -> None:
    """Save an English verb's Bayesian network, for other programs or as a picture.

    \b
    Examples:
      thetamap network give -o give.bif
      thetamap network break --text "The vase broke." -o break.svg
    """
    from thetamap.core.diagrams.saving import save
    from thetamap.core.learning.bayes.network import NetworkExplanation
    from thetamap.core.pipeline.engine import Engine
    from thetamap.core.pipeline.typed_text import typed
    from thetamap.core.settings import Settings

    engine, verb = Engine(Settings(model)), verb.strip().lower()
    if text is None:
        if verb not in engine.labeller("en").verbs():
            click.echo(f"The model does not know “{verb}”: this network is for any verb.", err=True)
        save(engine.labeller("en").network(verb), output)
        return
    for sentence in engine.label(list(typed(text))):
        for predicate in sentence.parses[0].verbs if sentence.parses else ():
            if predicate.lemma == verb:
                found = engine.explain(sentence, 0, predicate)
                if not isinstance(found, NetworkExplanation):
                    raise InputError("a memory-based model has no networks", model)
                save(found.network, output, found.evidence)
                return
    raise InputError(f"the parser found no verb “{verb}” in the text")
