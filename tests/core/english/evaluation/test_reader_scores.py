import re

from thetamap.core.english.training.varied_text import Corpora


def test_the_command_scores_the_shipped_reader_far_above_the_baseline(command, data, monkeypatch):
    ewt, semcor, pmb = Corpora.ewt, Corpora.semcor, Corpora.pmb
    for name, whole in (("ewt", ewt), ("semcor", semcor), ("pmb", pmb), ("wsj", Corpora.wsj)):
        monkeypatch.setattr(Corpora, name, lambda self, part, whole=whole: whole(self, part)[::8])
    outcome = command("evaluate", "reader", "--data", data)
    assert outcome.status == 0, outcome.messages
    least = {"EWT: roleset": 87, "EWT: argument F1": 85, "SemCor: class": 83, "PMB: roles": 74}
    for name, floor in least.items():
        row = re.search(rf"{name} +[\d,]+ +([\d.]+) +([\d.]+) +([\d.]+)", outcome.output)
        plain, given, baseline = map(float, row.groups())
        assert min(plain, given) > max(floor, baseline + 5), name
