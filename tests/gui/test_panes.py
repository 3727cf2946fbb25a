from random import Random

import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from thetamap.gui.panes.workspace import TABS
from thetamap.gui.widgets import theme


def nodes(user, kind):
    network = user.panes.explanation.network.inference.network
    return [node for node in network.nodes.values() if node.kind == kind]


def test_a_word_an_ep_and_a_slot_light_each_other_up(user):
    window = user.window
    user.click_word("vase")
    assert window.panes.structure.table.current == (None, 4)
    assert window.panes.alignment.table.current.argument == 1
    assert user.state.selection.variable == "x8"

    user.click_row(window.panes.structure.table, 1, 1)
    assert window.panes.alignment.table.current.argument == 0
    assert (
        user.state.passage.words(user.state.passage.highlighted_words(user.state.selection))
        == "The child"
    )


def test_a_node_of_the_network_selects_its_slot(user):
    (node,) = [each for each in nodes(user, "role") if each.item == 1]
    view = user.panes.explanation.network
    user.click_spot(view.canvas, (node.name, None))
    assert user.state.argument.filler == "_vase_n_1"
    first_row = view.table.texts()[0][len(node.parents) :]
    assert sum(map(float, first_row)) == pytest.approx(1, abs=0.02)


def test_the_network_shows_what_produced_the_label(user):
    (node,) = nodes(user, "class")
    value, share = user.panes.explanation.network.inference.ranked(node.name)[0]
    label = user.state.verb.verb_class
    assert (value, share) == (label.model, pytest.approx(label.probability, abs=0.01))


def test_fixing_a_value_moves_the_posteriors_and_edits_nothing(user):
    view, (node,) = user.panes.explanation.network, nodes(user, "class")
    before = view.inference.posteriors
    rival = view.inference.ranked(node.name)[1][0]
    user.click_spot(view.canvas, (node.name, rival))
    assert view.inference.posteriors[node.name][rival] == pytest.approx(1)
    assert any(view.inference.posteriors[r.name] != before[r.name] for r in nodes(user, "role"))
    view.reset.click()
    user.wait()
    assert view.inference.posteriors == before
    assert user.state.project.undo_text is None


def test_the_network_is_worked_by_keyboard(user):
    view = user.panes.explanation.network
    user.press("1", "Down", "Down", "Return")
    assert len(view.inference.fixed) == 1
    scale = view.canvas.transform().m11()
    user.type("+")
    assert view.canvas.transform().m11() > scale


def test_why_names_the_rival_and_weighs_the_evidence(user):
    user.press("Y")
    view = user.panes.explanation.network
    assert view.caption.text.startswith(f"{user.state.verb.verb_class.model} rather than ")
    weights = [abs(float(row[1].replace("−", "-"))) for row in view.table.texts() if row[1:]]
    assert weights
    assert weights == sorted(weights, reverse=True)


def test_any_verb_is_browsed_with_no_sentence(start):
    user = start()
    user.press("Ctrl+N")
    view = user.panes.explanation.network
    view.verb.setText("Give")
    view.verb.returnPressed.emit()
    user.wait()
    assert view.inference.network.name == "give"
    user.press("4")
    assert any("give-13.1" in row[0] for row in user.panes.lexicon.classes.texts())


@pytest.mark.parametrize(("name", "sign"), [("break.net", "potential"), ("break.svg", "ARG1 role")])
def test_the_network_is_saved(user, tmp_path, name, sign):
    user.will_pick(tmp_path / name)
    user.panes.explanation.network.save()
    user.wait()
    assert sign in (tmp_path / name).read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "sign"), [("g.svg", b"_vase_n_1"), ("g.pdf", b"%PDF"), ("g.png", b"PNG")]
)
def test_the_graph_is_saved(user, tmp_path, name, sign):
    user.press("3")
    user.will_pick(tmp_path / name)
    user.panes.graph.save()
    assert sign in (tmp_path / name).read_bytes()
    assert not name.endswith("png") or QImage(str(tmp_path / name)).width() > 1000


def test_the_graph_is_linked_to_the_selection(user):
    graph = user.panes.graph
    user.press("3")
    user.click_spot(graph.canvas, 4)
    assert user.state.argument.filler == "_vase_n_1"
    graph.view.buttons["MRS"].click()
    spot = next(
        s.value
        for s in graph.canvas.drawing.spots
        if isinstance(s.value, tuple) and s.value[0] == "h5"
    )
    user.click_spot(graph.canvas, spot)
    assert user.state.argument.filler == "_child_n_1"


def test_the_derivation_is_drawn_where_there_is_one(start, corpus):
    child = '(3 child_n1 0 1 2 ("child" 7 "+FROM \\"4\\" +TO \\"9\\""))'
    tree = f'(1 sb-hd_mc_c 0 0 2 (2 the_1 0 0 1 ("the")) {child})'
    corpus.write_text(corpus.read_text("utf-8").replace("> ]\n", f"> ] ;  {tree}\n", 1), "utf-8")
    user = start().open(corpus)
    graph = user.panes.graph
    user.press("3")
    graph.view.buttons["Derivation"].click()
    user.wait()
    user.click_spot(graph.canvas, graph.canvas.drawing.spots[0].value)
    assert user.state.argument.filler == "_child_n_1"
    user.press("J")
    assert "no derivation" in graph.canvas.hint


def test_readings_are_narrowed_compared_and_chosen(start, cases):
    user = start().open(cases / "ace-output.txt")
    pane, (first, second) = user.panes.readings, user.state.passage.sentence.parses
    user.press("2")
    pane.fold.setChecked(False)
    assert [row.value[0] for row in pane.table.rows] == [0, 1]
    pane.view.buttons["Side by side"].click()
    assert any(
        run.highlighted for row in pane.paired.rows for cell in row.cells for run in cell.runs
    )

    at = next(at for at, row in enumerate(pane.decisions.rows) if row.value.readings == {0})
    pane.decisions.setFocus()
    pane.decisions.set_current(at)
    user.press("Return", "Return")  # Yes, and then no.
    assert pane.summary.text.startswith("1 of 2")
    assert user.state.passage.parse.mrs == second.mrs

    user.press("U")
    assert (
        user.state.project.sentence(0).parses[0].mrs == second.mrs == user.state.passage.parse.mrs
    )
    user.press("Ctrl+Z")
    assert user.state.project.sentence(0).parses[0].mrs == first.mrs


def test_a_typed_sentence_gets_ranked_readings_and_says_what_parsed_it(user):
    user.enter("Ctrl+L", "The girl watched the bird with a telescope.")
    assert user.state.number == 5
    assert 1 < len(user.state.passage.sentence.parses) <= 10
    assert user.state.verb.lemma == "watch"
    assert "built-in parser" in user.panes.heading.origin.text


def test_the_lexicon_shows_the_class(user):
    user.press("J", "J", "4")
    lexicon = user.panes.lexicon
    assert lexicon.title.text == "admire-31.2"
    assert any("_admire_v_1" in row[0] for row in lexicon.classes.texts())
    shown = " ".join(row[0] for row in lexicon.details.texts())
    assert all(part in shown for part in ("Experiencer", "NP V NP", "adore"))


def test_similar_instances_lead_to_their_sentences(user):
    user.press("5")
    table = user.panes.similar.table
    assert {row.value.sentence for row in table.rows[:2]} == {1, 4}
    target = table.rows[1].value.sentence
    user.click_row(table, 1)
    user.press("Return")
    assert user.state.number == target


def test_the_heat_map_clicks_through_and_progress_follows(user):
    user.press("A", "A", "6")
    overview = user.panes.overview
    counts = dict(overview.progress.texts())
    assert (counts["Accepted"], counts["To review"], counts["Corrected"]) == ("2", "3", "0")
    user.click_spot(overview.canvas, ("ARG1", "Experiencer"))
    assert [place.sentence for place in user.window.results.places] == [2]


def test_the_list_widens_into_a_concordance_and_back(user):
    before = user.panes.sidebar.width()
    user.press("E", "Shift+B")
    assert user.panes.sidebar.width() > 1.5 * before
    assert user.panes.sidebar.table.texts()[1][1].startswith("The storm")
    user.press("Shift+B")
    assert user.panes.sidebar.width() == before


def test_hits_are_sorted_and_so_are_those_of_the_next_search(user):
    def subjects():
        return [row[1].split()[1] for row in user.panes.sidebar.table.texts()]

    user.press("E")
    assert subjects() == ["child", "storm", "boy"]
    user.window.commands.menus["sort"].actions()[-1].trigger()  # By text.
    user.wait()
    assert subjects() == ["boy", "child", "storm"]
    user.enter("Ctrl+F", "lemma:admire|open")
    assert subjects() == ["cook", "farmer"]


def test_a_long_sentence_is_set_smaller_so_that_all_of_it_shows(start, tmp_path):
    path, view = tmp_path / "long.ace", (user := start()).window.panes.sentence
    mrs = "[ LTOP: h0 INDEX: e2 RELS: < [ _rain_v_1<3:9> LBL: h1 ARG0: e2 ] > ]"
    path.write_text(
        "".join(f"SENT: It rained{' and on' * n}.\n{mrs}\n\n" for n in range(0, 200, 8))
    )
    user.open(path)
    fonts, usual = set(), view.height()
    while not view.verticalScrollBar().maximum():
        fonts.add(view.text.font)
        user.press("J")
    assert fonts == {"word", "small word"}
    assert view.height() > usual
    user.window.results.go(0)
    user.wait(lambda: view.height() == usual)


def test_hidden_panes_do_no_work(user):
    user.press("J")
    assert user.panes.graph.canvas.drawing is None
    assert not user.panes.similar.table.rows
    assert not user.panes.lexicon.classes.rows


@pytest.mark.parametrize("appearance", ["light", "dark"])
def test_every_pane_paints_every_awkward_input(start, cases, appearance):
    theme.apply(appearance)
    names = "ace-output.txt ill-formed.mrs labelled.jsonl no-offsets.mrs old-grammar.mrs"
    treebanks = [each for each in sorted(cases.glob("treebanks/*")) if each.stem != "portuguese"]
    user = start().open(*(cases / e for e in (*names.split(), "unknown-words.txt")), *treebanks)
    assert len(user.state.project) >= 7
    for _ in range(len(user.state.project)):
        for key in range(len(TABS)):
            user.press(str(key + 1))
        user.press("J")
    assert not user.banner
    assert user.window.minimumSizeHint().width() <= 1280
    assert user.window.minimumSizeHint().height() <= 680


def test_keys_pressed_at_random_break_nothing_and_can_all_be_undone(start, cases, corpus):
    user, chance = start().open(corpus, cases / "ace-output.txt", cases / "treebanks"), Random(1)
    before = list(user.state.project.sentences())
    keys = [*"JJJKVSS]ACRPNLXFUZ123456WYQE", "Del", "Shift+Del", "Shift+Right", "Down", "Return"]
    for _ in range(250):
        user.press(chance.choice("1234" if QApplication.activePopupWidget() else keys))
    assert user.state.project.undo_text
    while user.state.project.undo_text:
        user.state.project.undo()
    assert list(user.state.project.sentences()) == before


def test_an_ep_s_argument_may_have_no_number(start, tmp_path):
    path = tmp_path / "fragment.mrs"
    path.write_text("[ TOP: h0 RELS: < [ unknown LBL: h1 ARG0: e2 ARG: x3 ] > ]", "utf-8")
    assert "A:x3" in start().open(path).window.panes.structure.table.texts()[0][2]


def test_lemmas_stand_in_for_words(start, cases):
    user = start().open(cases / "no-offsets.mrs")
    assert [word.text for word in user.panes.sentence.text.words] == ["the", "vase", "break"]
    user.click_word("vase")
    assert user.state.argument.filler == "_vase_n_1"


def test_ill_formed_and_backed_off_are_marked(start, cases):
    user = start().open(cases / "ill-formed.mrs")
    assert "ill-formed" in user.panes.heading.origin.text
    user.open(cases / "unknown-words.txt")
    assert "backed off" in user.panes.alignment.table.texts()[0][0]


def test_a_user_s_text_is_never_markup(start, cases):
    user = start().open(cases / "unknown-words.txt")
    model = user.panes.alignment.table.model()
    assert "<a.org>" in model.index(2, 1).data()
    assert "&lt;a.org&gt;" in model.index(2, 1).data(3)


def test_markup_is_dimmed_and_offsets_count_code_points(start, tmp_path):
    path = tmp_path / "wiki.ace"
    path.write_text(
        "SENT: 🥧🥧 ⌊>Rain>⌋ fell.\n"
        "[ LTOP: h0 INDEX: e2 RELS: < [ _rain_n_1<5:9> LBL: h7 ARG0: x3 ] "
        "[ _fall_v_1<12:16> LBL: h1 ARG0: e2 ARG1: x3 ] > HCONS: < h0 qeq h1 > ]\n",
        "utf-8",
    )
    user = start().open(path)
    assert [word.text for word in user.panes.sentence.text.words if word.is_markup] == [
        "⌊>",
        ">⌋",
    ]
    user.click_word("Rain")
    assert user.state.argument.filler == "_rain_n_1"


@pytest.mark.parametrize("language", ["es", "ca"])
def test_the_samples_in_spanish_and_catalan_show_siblings_and_neighbours(start, language):
    user = start()
    user.command("open_sample")
    number = next(
        at for at, each in enumerate(user.state.project.sentences()) if each.language == language
    )
    user.window.results.go(number)
    user.press("S")
    assert user.panes.structure.table.texts()[0][0] == "verb"
    assert user.panes.tabs.tabText(0) == "Neighbours"
    assert user.panes.explanation.neighbours.neighbours.rows
    for view in user.panes.explanation.neighbours.side.buttons.values():
        view.click()
        assert user.panes.explanation.neighbours.details.rows
    user.enter("R", "ben")
    assert user.state.argument.role.user == "ben"
    user.press("4")
    assert not user.banner
