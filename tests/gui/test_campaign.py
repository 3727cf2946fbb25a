"""Working as a team, in the real window."""


def test_decisions_show_the_name_in_the_settings_and_guidelines_are_a_key_away(user):
    user.command("settings")
    user.dialog.name.setText(" <b>Lea ")
    user.confirm()
    user.press("A", "K")
    assert [row[-1] for row in user.panes.alignment.table.texts()] == ["<b>Lea"] * 3
    assert "<b>Lea, " in user.panes.alignment.detail.text
    user.press("G")
    user.type("Prefer Theme.")
    user.confirm()
    user.press("G")
    assert user.dialog.text.toPlainText() == "Prefer Theme."
